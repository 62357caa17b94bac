//! Lays out a graph with no compass: a row for each step away from the start.

use super::compass::Cell;
use super::graph::Graph;

pub fn lay_out(graph: &Graph) -> Vec<Cell> {
    let mut next = vec![vec![]; graph.nodes.len()];
    for edge in &graph.edges {
        next[edge.from].push(edge.to);
        if edge.is_two_way {
            next[edge.to].push(edge.from);
        }
    }
    let (mut cells, mut widths) = (vec![None; graph.nodes.len()], Vec::<i32>::new());
    let widest = 2 * graph.nodes.len().isqrt() + 3;
    for first in graph.start.into_iter().chain(0..graph.nodes.len()) {
        // Each node with the column of the one that leads to it, which it stays near.
        let (mut row, mut depth) = (vec![(first, 0)], 0);
        while !row.is_empty() {
            let mut below = vec![];
            for (node, parent) in row {
                if cells[node].is_none() {
                    while widths.get(depth).is_some_and(|&width| width > widest as i32 / 2) {
                        depth += 1;
                    }
                    widths.resize(widths.len().max(depth + 1), -(widest as i32) / 2);
                    let column = widths[depth].max(parent);
                    (cells[node], widths[depth]) = (Some((column, depth as i32)), column + 1);
                    let fresh = next[node].iter().filter(|&&other| cells[other].is_none());
                    let leftmost = column - (fresh.clone().count() as i32 - 1) / 2;
                    below.extend(fresh.map(|&other| (other, leftmost)));
                }
            }
            (row, depth) = (below, depth + 1);
        }
    }
    cells.into_iter().flatten().collect()
}
