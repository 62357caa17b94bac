static WORLD: talekiln::World = talekiln::world!("entities.dot", players = 1000);

fn main() -> std::process::ExitCode {
    talekiln::serve(&WORLD)
}
