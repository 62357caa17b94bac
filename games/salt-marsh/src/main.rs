static WORLD: talekiln::World = talekiln::world!("entities.dot", actions = "actions.xml");

fn main() -> std::process::ExitCode {
    talekiln::play(&WORLD, &mut [0; WORLD.memory()])
}
