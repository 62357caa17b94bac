//! A map as SVG.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use super::compass::{self, Cell};
use super::graph::{Edge, Graph, Node, step};
use super::layers;

type Point = (f64, f64);

const WIDTH: f64 = 136.0;
const GAP: Point = (96.0, 64.0);
const MARGIN: f64 = 56.0;
const LINE: f64 = 15.0;
/// How many letters fit a line of a name, and of the smaller type.
const LETTERS: [usize; 2] = [17, 22];

const BOWS: [f64; 11] =
    [0.0, 30.0, 60.0, -60.0, 100.0, -100.0, 150.0, -150.0, 220.0, -220.0, 300.0];
const SAMPLES: i32 = 60;

const HEAD: &str = r##"<style>
text { font: 11px sans-serif; fill: #4a443c; text-anchor: middle }
.name { font-weight: bold; font-size: 12.5px; fill: #241f1a }
.title { font: bold 20px serif; text-anchor: start } .key { text-anchor: start }
.label { font-style: italic; font-size: 10.5px } .halo { stroke: #faf6ee; stroke-width: 4; stroke-linejoin: round }
.box { fill: #fff; stroke: #8c8171 } .start { stroke: #9a3f16; stroke-width: 3 }
.dark .box { fill: #37322c } .dark text { fill: #ece4d6 }
.way { fill: none; stroke: #6d6357; stroke-width: 1.5 } .barred { stroke-dasharray: 5 4 }
.door { fill: #fff; stroke: #9a3f16; stroke-width: 1.5 } .locked { fill: #9a3f16 }
</style>
<defs><marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L10 5L0 10z" fill="#6d6357"/></marker></defs>
<rect width="100%" height="100%" fill="#faf6ee"/>
"##;
const KEY: [&str; 2] = [
    "Heavy border: start. Double: can end. Black: dark. (Brackets): inside or carried.",
    "Arrow: one way. Dashes: not always open. Square: door, filled if locked.",
];

fn along(curve: &[Point; 4], part: f64) -> Point {
    let rest = 1.0 - part;
    let weights = [rest.powi(3), 3.0 * rest * rest * part, 3.0 * rest * part * part, part.powi(3)];
    curve.iter().zip(weights).fold((0.0, 0.0), |sum, (point, weight)| {
        (sum.0 + point.0 * weight, sum.1 + point.1 * weight)
    })
}

fn escaped(text: &str) -> String {
    super::drawable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn wrapped(text: &str, letters: usize) -> Vec<String> {
    textwrap::wrap(text, letters).into_iter().map(String::from).collect()
}

/// Each line, with its class.
fn lines(node: &Node) -> Vec<(String, &'static str)> {
    let name = wrapped(&node.name, LETTERS[0]).into_iter().map(|line| (line, "name"));
    name.chain(
        node.things.iter().flat_map(|thing| wrapped(thing, LETTERS[1])).map(|line| (line, "thing")),
    )
    .collect()
}

pub fn draw(title: &str, graphs: &[Graph; 2]) -> String {
    let (mut body, mut size) = (String::new(), (520_f64, 64.0));
    for graph in graphs.iter().filter(|graph| !graph.nodes.is_empty()) {
        let has_compass = graph.edges.iter().any(|edge| edge.ways != [None; 2]);
        let sheet = Sheet::new(
            graph,
            if has_compass { compass::lay_out(graph) } else { layers::lay_out(graph) },
            size.1,
        );
        let mut labels = String::new();
        graph.edges.iter().for_each(|edge| sheet.edge(edge, &mut body, &mut labels));
        (0..graph.nodes.len()).for_each(|index| sheet.node(index, &mut body));
        body += &labels;
        size = (size.0.max(sheet.corner.0), sheet.corner.1);
    }
    let (width, height, title) = (size.0, size.1 + 3.0 * LINE, escaped(title));
    let key = KEY.iter().zip([2.0, 1.0]).map(|(line, up)| {
        format!("<text class=\"key\" x=\"24\" y=\"{}\">{line}</text>\n", height - up * LINE)
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\">\n\
         <title>{title}</title>\n{HEAD}<text class=\"title\" x=\"24\" y=\"38\">{title}</text>\n{body}{}</svg>\n",
        key.collect::<String>()
    )
}

struct Sheet<'a> {
    graph: &'a Graph,
    cells: Vec<Cell>,
    taken: HashMap<Cell, usize>,
    /// Of each row.
    middles: Vec<f64>,
    pairs: HashSet<(usize, usize)>,
    centres: Vec<Point>,
    heights: Vec<f64>,
    corner: Point,
}

impl<'a> Sheet<'a> {
    fn new(graph: &'a Graph, cells: Vec<Cell>, top: f64) -> Self {
        let heights: Vec<_> =
            graph.nodes.iter().map(|node| 20.0 + LINE * lines(node).len() as f64).collect();
        // Empty rows and columns are closed up.
        let [columns, rows] = [|cell: &Cell| cell.0, |cell: &Cell| cell.1].map(|axis| {
            Vec::from_iter(cells.iter().map(axis).collect::<std::collections::BTreeSet<_>>())
        });
        let place = |all: &[i32], one| all.partition_point(|&other| other < one) as i32;
        let cells: Vec<_> =
            cells.iter().map(|cell| (place(&columns, cell.0), place(&rows, cell.1))).collect();
        let mut tallest = vec![0_f64; rows.len()];
        cells.iter().zip(&heights).for_each(|(cell, &height)| {
            tallest[cell.1 as usize] = tallest[cell.1 as usize].max(height)
        });
        let mut bottom = top + MARGIN / 2.0 - GAP.1;
        let middles: Vec<_> = tallest
            .iter()
            .map(|height| {
                bottom += GAP.1 + height;
                bottom - height / 2.0
            })
            .collect();
        let centre = |cell: &Cell| {
            (MARGIN + WIDTH / 2.0 + f64::from(cell.0) * (WIDTH + GAP.0), middles[cell.1 as usize])
        };
        Self {
            graph,
            centres: cells.iter().map(centre).collect(),
            taken: cells.iter().copied().zip(0..).collect(),
            middles,
            pairs: graph.edges.iter().map(|edge| (edge.from, edge.to)).collect(),
            cells,
            heights,
            corner: (
                2.0 * MARGIN + columns.len() as f64 * (WIDTH + GAP.0) - GAP.0 / 2.0,
                bottom + MARGIN,
            ),
        }
    }

    fn node(&self, index: usize, svg: &mut String) {
        let (node, (x, y), height) =
            (&self.graph.nodes[index], self.centres[index], self.heights[index]);
        let start = if self.graph.start == Some(index) { " start" } else { "" };
        let _ = write!(svg, "<g class=\"{}\">", if node.is_dark { "dark" } else { "lit" });
        for (inset, class) in
            [(0.0, start), (3.0, "")].into_iter().take(1 + usize::from(node.is_end))
        {
            let (left, top) = (x - WIDTH / 2.0 + inset, y - height / 2.0 + inset);
            let _ = write!(
                svg,
                "<rect class=\"box{class}\" x=\"{left}\" y=\"{top}\" width=\"{}\" height=\"{}\" rx=\"6\"/>",
                WIDTH - 2.0 * inset,
                height - 2.0 * inset
            );
        }
        for (nth, (line, class)) in lines(node).into_iter().enumerate() {
            let _ = write!(
                svg,
                "<text class=\"{class}\" x=\"{x}\" y=\"{}\">{}</text>",
                y - height / 2.0 + 22.0 + LINE * nth as f64,
                escaped(&line)
            );
        }
        *svg += "</g>\n";
    }

    /// Where a line from a box's centre toward a point leaves it.
    fn rim(&self, node: usize, toward: Point) -> Point {
        let (x, y) = self.centres[node];
        let (dx, dy) = (toward.0 - x, toward.1 - y);
        let scale = (WIDTH / 2.0 / dx.abs()).min(self.heights[node] / 2.0 / dy.abs());
        (x + dx * scale, y + dy * scale)
    }

    /// The first curve that passes behind no box, or else behind the fewest.
    fn route(&self, edge: &Edge) -> [Point; 4] {
        let has_twin = self.pairs.contains(&(edge.to, edge.from));
        let bows = BOWS.into_iter().skip(has_twin.into()).map(|bow| self.curve(edge, bow));
        bows.min_by_key(|curve| {
            (1..SAMPLES)
                .filter(|&nth| {
                    self.is_hidden(along(curve, f64::from(nth) / f64::from(SAMPLES)), edge)
                })
                .count()
        })
        .unwrap_or_default()
    }

    fn is_hidden(&self, (x, y): Point, edge: &Edge) -> bool {
        let column = ((x - MARGIN + GAP.0 / 2.0) / (WIDTH + GAP.0)).floor() as i32;
        let row = self.middles.partition_point(|&middle| middle < y) as i32;
        let mut near = [row - 1, row].into_iter().filter_map(|row| self.taken.get(&(column, row)));
        x < 8.0
            || x > self.corner.0 - 8.0
            || y < 48.0
            || y > self.corner.1
            || near.any(|&node| {
                let clearance = if node == edge.from || node == edge.to { -4.0 } else { 8.0 };
                (x - self.centres[node].0).abs() < WIDTH / 2.0 + clearance
                    && (y - self.centres[node].1).abs() < self.heights[node] / 2.0 + clearance
            })
    }

    /// The four points of a curve that bows out this far to its left.
    fn curve(&self, edge: &Edge, bow: f64) -> [Point; 4] {
        let ends = [edge.from, edge.to];
        let ([from, to], [first, last]) =
            (ends.map(|end| self.centres[end]), ends.map(|end| self.cells[end]));
        if edge.from == edge.to {
            let (x, y) = (from.0 + WIDTH / 2.0, from.1);
            return [(x, y - 9.0), (x + 44.0, y - 26.0), (x + 44.0, y + 26.0), (x, y + 9.0)];
        }
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let bow = bow / dx.hypot(dy);
        let [(start, pull), (end, push)] = [0, 1].map(|side| {
            let (node, along) = (ends[side], [0.3, 0.7][side]);
            let ((x, y), sign) = (self.centres[node], 1 - 2 * side as i32);
            let heading = ((last.0 - first.0).signum() * sign, (last.1 - first.1).signum() * sign);
            let handle = (from.0 + dx * along + dy * bow, from.1 + dy * along - dx * bow);
            let Some(way) = step(edge.ways[side]) else {
                let rim = self.rim(node, if bow == 0.0 { [to, from][side] } else { handle });
                return (
                    rim,
                    if bow == 0.0 {
                        rim
                    } else {
                        (handle.0 + (rim.0 - x) / 2.0, handle.1 + (rim.1 - y) / 2.0)
                    },
                );
            };
            let (across, down) = (f64::from(way.0), f64::from(way.1));
            let port = (
                x + across * (WIDTH / 2.0 - 2.0 * down.abs()),
                y + down * (self.heights[node] / 2.0 - 2.0 * across.abs()),
            );
            let reach = if way == heading && bow == 0.0 { 0.0 } else { 50.0 };
            (port, (port.0 + across * reach + dy * bow, port.1 + down * reach - dx * bow))
        });
        [start, pull, push, end]
    }

    fn edge(&self, edge: &Edge, svg: &mut String, labels: &mut String) {
        let points = self.route(edge);
        let [start, pull, push, end] = points.map(|(x, y)| format!("{x:.0} {y:.0}"));
        let path = if start == pull && push == end {
            format!("M{start}L{end}")
        } else {
            format!("M{start}C{pull} {push} {end}")
        };
        let (barred, arrow) = (
            if edge.is_barred { " barred" } else { "" },
            if edge.is_two_way { "" } else { " marker-end=\"url(#arrow)\"" },
        );
        let _ = writeln!(svg, "<path class=\"way{barred}\" d=\"{path}\"{arrow}/>");
        let (mut x, mut y) = along(&points, 0.5);
        let mut lines = wrapped(&edge.label, 15);
        if lines.len() > 3 {
            lines.truncate(3);
            lines[2] += "…";
        }
        if let Some(is_locked) = edge.door {
            let class = if is_locked { "door locked" } else { "door" };
            let _ = writeln!(
                labels,
                "<rect class=\"{class}\" x=\"{:.0}\" y=\"{:.0}\" width=\"10\" height=\"10\"/>",
                x - 5.0,
                y - 5.0
            );
            y += 8.0 + 6.0 * lines.len() as f64;
        }
        x += if edge.from == edge.to { 14.0 } else { 0.0 };
        for (nth, line) in lines.iter().enumerate().filter(|line| !line.1.is_empty()) {
            let y = y + 10.0 + 12.0 * nth as f64 - 6.0 * lines.len() as f64;
            for class in ["label halo", "label"] {
                let _ = writeln!(
                    labels,
                    "<text class=\"{class}\" x=\"{x:.0}\" y=\"{y:.0}\">{}</text>",
                    escaped(line)
                );
            }
        }
    }
}
