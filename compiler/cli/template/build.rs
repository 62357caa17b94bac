fn main() {
    talekiln::build_game("world.toml");
}
