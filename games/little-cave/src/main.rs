talekiln::main!("world.toml");
