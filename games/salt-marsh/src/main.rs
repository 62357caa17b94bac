talekiln::main!("entities.dot", actions = "actions.xml");
