static WORLD: talekiln::World = talekiln::world!("gull-rock.gfl");

fn main() -> std::process::ExitCode {
    talekiln::play(&WORLD, &mut [0; WORLD.memory()])
}
