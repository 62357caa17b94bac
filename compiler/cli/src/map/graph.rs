//! What a map shows, before anything has a place on the page.

use std::collections::HashMap;

use talekiln::tables::{Flags, ObjectId, Op, Service, Traits};
use talekiln_compiler::ir::{DIRECTIONS, Exit, Expr, World};

/// The rest of a room's things are only counted.
const MOST_THINGS: usize = 6;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub start: Option<usize>,
}

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub things: Vec<String>,
    pub is_dark: bool,
    pub is_end: bool,
}

#[derive(Default)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The direction at each end, as an index into `DIRECTIONS`.
    pub ways: [Option<usize>; 2],
    pub is_two_way: bool,
    /// It is open only when some condition holds.
    pub is_barred: bool,
    /// Whether it is locked, if there is one.
    pub door: Option<bool>,
    pub label: String,
}

/// A step on the page, for a point of the compass.
pub fn step(way: Option<usize>) -> Option<(i32, i32)> {
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)].get(way?).copied()
}

pub fn of_rooms(world: &World) -> Graph {
    let index = |room: ObjectId| room.index() - ObjectId::FIRST_ROOM.index();
    let mut graph = Graph::default();
    for (id, room) in world.rooms() {
        let name =
            if world.is_storeroom(id) { format!("({})", room.name) } else { room.name.clone() };
        graph.nodes.push(Node {
            name,
            is_dark: room.dark.expr != Expr::Nothing,
            ..Node::default()
        });
    }
    for (id, thing) in world.with_ids().skip(graph.nodes.len() + 2) {
        let room = world.starting_room(id);
        if room.is_some()
            && !thing.flags.intersects(Flags::SCENERY | Flags::PART)
            && thing.count > 0
        {
            let name = if thing.count > 1 { &thing.plural } else { &thing.name };
            let holder = &world.objects[thing.start.index()];
            graph.nodes[index(room)].things.push(if holder.traits.contains(Traits::ROOM) {
                name.clone()
            } else {
                format!("({name})")
            });
        }
    }
    for node in graph.nodes.iter_mut().filter(|node| node.things.len() > MOST_THINGS) {
        let more = node.things.split_off(MOST_THINGS - 1).len();
        node.things.push(format!("and {more} more"));
    }
    graph.start =
        Some(world.starting_room(ObjectId::PLAYER)).filter(|room| room.is_some()).map(index);
    let mut drawn = HashMap::new();
    for (id, room) in world.rooms() {
        for exit in room.exits.iter().filter(|exit| exit.to.is_some()) {
            let ends = (index(id), index(exit.to));
            let edge = *drawn
                .entry((ends.0.min(ends.1), ends.0.max(ends.1), exit.door))
                .or_insert_with(|| {
                    graph.edges.push(Edge { from: ends.0, to: ends.1, ..Edge::default() });
                    graph.edges.len() - 1
                });
            add_exit(world, &mut graph.edges[edge], ends.0, exit);
        }
    }
    for edge in &mut graph.edges {
        let off_compass = edge.ways.iter().flatten().filter(|&&way| step(Some(way)).is_none());
        let ways = off_compass.map(|&way| DIRECTIONS[way]).collect::<Vec<_>>().join(" / ");
        edge.label = [&edge.label, &ways]
            .into_iter()
            .filter(|part| !part.is_empty())
            .cloned()
            .collect::<Vec<_>>()
            .join(", ");
    }
    graph
}

/// All the exits between two rooms make one line, which follows the compass if any of them does.
fn add_exit(world: &World, edge: &mut Edge, from: usize, exit: &Exit) {
    let way = &mut edge.ways[usize::from(from != edge.from)];
    *way = way.filter(|&way| step(Some(way)).is_some()).or(exit.direction.index().checked_sub(1));
    edge.is_two_way |= from != edge.from;
    edge.is_barred |= exit.when.expr != Expr::Nothing;
    if exit.door.is_some() {
        let door = &world.objects[exit.door.index()];
        (edge.door, edge.label) = (Some(door.flags.contains(Flags::LOCKED)), door.name.clone());
    }
}

pub fn of_scenes(world: &World) -> Graph {
    let mut graph =
        Graph { start: usize::from(world.first_scene).checked_sub(1), ..Graph::default() };
    for (from, scene) in world.scenes.iter().enumerate() {
        let timer = if scene.delay > 0 { format!("{} ms", scene.delay) } else { String::new() };
        let choices = scene.choices.iter().map(|choice| {
            let mut label = choice.input.clone();
            choice.label.expr.any(&mut |expr| {
                label += match expr {
                    Expr::Print(words) => words,
                    Expr::Op(Op::Space, ..) => " ",
                    _ => "",
                };
                false
            });
            (label, &choice.body)
        });
        let (first, mut is_end) = (graph.edges.len(), false);
        for (label, code) in choices.chain([(timer, &scene.then)]) {
            let targets = targets(world, &code.expr);
            is_end |= code.expr != Expr::Nothing && targets.is_empty();
            for to in targets {
                match graph.edges[first..].iter_mut().find(|edge| edge.to == to) {
                    Some(edge) => edge.label += &format!(", {label}"),
                    None => {
                        graph.edges.push(Edge { from, to, label: label.clone(), ..Edge::default() })
                    }
                }
            }
        }
        graph.nodes.push(Node {
            name: scene.id.trim_start_matches('/').to_owned(),
            is_end,
            ..Node::default()
        });
    }
    graph
}

fn targets(world: &World, code: &Expr) -> Vec<usize> {
    let found = std::cell::RefCell::new(vec![]);
    world.depends_on(code, |expr| {
        if let Expr::Service(Service::Goto, scene) = expr
            && let [Expr::Const(scene @ 1..)] = scene[..]
        {
            found.borrow_mut().push(scene as usize - 1);
        }
        false
    });
    found.into_inner()
}
