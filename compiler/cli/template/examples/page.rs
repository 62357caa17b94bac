fn main() -> std::process::ExitCode {
    talekiln::build_page()
}
