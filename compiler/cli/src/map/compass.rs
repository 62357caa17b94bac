//! Gives each room a cell of a grid, so that north is up wherever the exits allow.

use std::collections::{HashMap, HashSet, VecDeque};

use super::graph::{Edge, Graph, step};

pub type Cell = (i32, i32);

const POLISHES: usize = 6;
/// How far a room is moved in one go, to straighten its lines.
const NUDGE: i32 = 3;

/// A neighbour, the step that it should lie in, and whether the compass says so.
type Link = (usize, Cell, bool);

struct Grid {
    links: Vec<Vec<Link>>,
    cells: Vec<Option<Cell>>,
    taken: HashMap<Cell, usize>,
}

fn wanted(edge: &Edge) -> (Cell, bool) {
    let back = step(edge.ways[1]).map(|(x, y)| (-x, -y));
    // Up, down, in and out.
    let usual =
        [(0, -1), (0, 1), (1, 0), (-1, 0)].get(edge.ways[0].unwrap_or(0).wrapping_sub(8)).copied();
    step(edge.ways[0]).or(back).map_or((usual.unwrap_or((1, 0)), false), |step| (step, true))
}

pub fn lay_out(graph: &Graph) -> Vec<Cell> {
    let size = graph.nodes.len();
    let mut grid =
        Grid { links: vec![vec![]; size], cells: vec![None; size], taken: HashMap::new() };
    for edge in graph.edges.iter().filter(|edge| edge.from != edge.to) {
        let ((x, y), is_firm) = wanted(edge);
        grid.links[edge.from].push((edge.to, (x, y), is_firm));
        grid.links[edge.to].push((edge.from, (-x, -y), is_firm));
    }
    // Each part that the compass holds together is laid out alone, then put where there is room.
    let mut pending: VecDeque<_> =
        graph.start.into_iter().chain(0..size).map(|room| (room, None)).collect();
    let (mut loose, mut width) = (0, 0);
    while let Some((room, near)) = pending.pop_front() {
        if grid.cells[room].is_some() {
            continue;
        }
        let part = grid.part(room);
        let (anchor, toward) = near.unwrap_or_else(|| {
            let across = size.isqrt() as i32 + 1;
            loose += 1;
            width = if loose == 2 {
                grid.taken.keys().map(|cell| cell.0).max().unwrap_or(0) + 1
            } else {
                width
            };
            ((width + (loose - 2).max(0) / across, (loose - 2).max(0) % across), (0, 0))
        });
        grid.put(&part, anchor, toward);
        for &(member, _) in &part {
            let cell = grid.cells[member].unwrap_or_default();
            grid.links[member]
                .iter()
                .for_each(|&(other, step, _)| pending.push_front((other, Some((cell, step)))));
        }
    }
    for room in (0..POLISHES).flat_map(|_| 0..size) {
        grid.polish(room);
    }
    grid.cells.into_iter().flatten().collect()
}

fn ring(radius: i32) -> impl Iterator<Item = Cell> {
    let sides = (-radius..radius)
        .flat_map(move |at| [(at, -radius), (radius, at), (-at, radius), (-radius, -at)]);
    sides.chain((radius == 0).then_some((0, 0)))
}

/// The cells that a straight line between two passes over.
fn between(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    let along = move |from: i32, to: i32, nth: i32| {
        from + (f64::from((to - from) * nth) / f64::from(steps)).round() as i32
    };
    (1..steps).map(move |nth| (along(from.0, to.0, nth), along(from.1, to.1, nth)))
}

impl Grid {
    /// Walks out from a room. Where two want one cell, the map is pulled apart to make a new row.
    fn part(&self, first: usize) -> Vec<(usize, Cell)> {
        let mut part = vec![(first, (0, 0))];
        let (mut members, mut taken) = (HashSet::from([first]), HashSet::from([(0, 0)]));
        let mut next = 0;
        while let Some(&(room, _)) = part.get(next) {
            for &(other, (dx, dy), _) in
                self.links[room].iter().filter(|link| link.2 && self.cells[link.0].is_none())
            {
                if !members.insert(other) {
                    continue;
                }
                let (x, y) = part[next].1;
                if !taken.insert((x + dx, y + dy)) {
                    for (_, cell) in &mut part {
                        *cell = match dx {
                            0 => (cell.0, cell.1 + dy * i32::from((cell.1 - y) * dy > 0)),
                            _ => (cell.0 + dx * i32::from((cell.0 - x) * dx > 0), cell.1),
                        };
                    }
                    taken = part.iter().map(|placed| placed.1).chain([(x + dx, y + dy)]).collect();
                }
                part.push((other, (x + dx, y + dy)));
            }
            next += 1;
        }
        part
    }

    fn put(&mut self, part: &[(usize, Cell)], anchor: Cell, toward: Cell) {
        let ideal = (anchor.0 + toward.0, anchor.1 + toward.1);
        let fits = |origin: &Cell| {
            part.iter()
                .all(|(_, cell)| !self.taken.contains_key(&(origin.0 + cell.0, origin.1 + cell.1)))
        };
        let nearest = (0..).find_map(|radius| {
            let free = ring(radius).map(|(x, y)| (ideal.0 + x, ideal.1 + y)).filter(fits);
            free.min_by_key(|&cell| {
                (
                    between(anchor, cell).count(),
                    -(cell.0 - anchor.0) * toward.0 - (cell.1 - anchor.1) * toward.1,
                )
            })
        });
        let origin = nearest.unwrap_or(ideal);
        for &(room, (x, y)) in part {
            self.cells[room] = Some((origin.0 + x, origin.1 + y));
            self.taken.insert((origin.0 + x, origin.1 + y), room);
        }
    }

    fn polish(&mut self, room: usize) {
        let Some(old) = self.cells[room] else { return };
        let cost = |cell: Cell| -> i32 {
            let costs = self.links[room].iter().map(|&(other, (dx, dy), is_firm)| {
                let end = self.cells[other].unwrap_or_default();
                let (x, y) = (end.0 - cell.0, end.1 - cell.1);
                let astray = (x.signum() - dx).abs() + (y.signum() - dy).abs();
                let crossed = between(cell, end)
                    .take(20)
                    .filter(|over| *over != old && self.taken.contains_key(over))
                    .count();
                astray * if is_firm { 20 } else { 1 } + 8 * crossed as i32 + x.abs().max(y.abs())
            });
            costs.sum()
        };
        let nearby = (1..=NUDGE)
            .flat_map(ring)
            .map(|(x, y)| (old.0 + x, old.1 + y))
            .filter(|cell| !self.taken.contains_key(cell));
        let new = [old].into_iter().chain(nearby).min_by_key(|&cell| cost(cell)).unwrap_or(old);
        self.taken.remove(&old);
        self.taken.insert(new, room);
        self.cells[room] = Some(new);
    }
}
