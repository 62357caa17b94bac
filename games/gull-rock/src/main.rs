talekiln::main!("gull-rock.gfl");
