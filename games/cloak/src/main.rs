static WORLD: talekiln::World = talekiln::world!("world.toml");

fn main() -> std::process::ExitCode {
    talekiln::play(&WORLD, &mut [0; WORLD.memory()])
}
