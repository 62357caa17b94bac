//! A map as DOT.

use std::fmt::Write;

use talekiln_compiler::ir::DIRECTIONS;

use super::drawable;
use super::graph::{Graph, step};

const PORTS: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

/// Graphviz reads both backslashes and HTML's entities in a label.
fn quoted<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let lines = lines.into_iter().map(|line| {
        drawable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    });
    format!("\"{}\"", lines.collect::<Vec<_>>().join("\\n"))
}

pub fn write(title: &String, graphs: &[Graph; 2]) -> String {
    let mut text = format!("digraph {{\n  label={}\n  node [shape=box]\n", quoted([title]));
    for (graph, prefix) in graphs.iter().zip(["room", "scene"]) {
        for (index, node) in graph.nodes.iter().enumerate() {
            let looks = [
                (node.is_dark, " style=filled fillcolor=gray30 fontcolor=white"),
                (node.is_end, " peripheries=2"),
                (graph.start == Some(index), " penwidth=3"),
            ];
            let looks: String = looks.iter().filter(|look| look.0).map(|look| look.1).collect();
            let _ = writeln!(
                text,
                "  {prefix}{index} [label={}{looks}]",
                quoted([&node.name].into_iter().chain(&node.things))
            );
        }
        for edge in &graph.edges {
            let mut looks = format!("label={}", quoted([&edge.label]));
            for (way, end) in edge.ways.iter().zip(["tail", "head"]) {
                if let Some(way) = way.filter(|&way| step(Some(way)).is_some()) {
                    let _ =
                        write!(looks, " {end}port={} {end}label={}", PORTS[way], DIRECTIONS[way]);
                }
            }
            looks += if edge.is_two_way { " dir=none" } else { "" };
            looks += if edge.is_barred { " style=dashed" } else { "" };
            let _ = writeln!(text, "  {prefix}{} -> {prefix}{} [{looks}]", edge.from, edge.to);
        }
    }
    text + "}\n"
}
