//! `talekiln map`: a picture of the rooms and scenes.

mod compass;
mod dot;
mod graph;
mod layers;
mod svg;

use std::path::PathBuf;

use talekiln_compiler::inspect;

use crate::Outcome;
use crate::world::{WorldArgs, reported};

#[derive(clap::Args)]
pub struct Map {
    #[command(flatten)]
    world: WorldArgs,
    /// The file to write: SVG, or DOT if it is called .dot or .gv [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write DOT, for Graphviz
    #[arg(long)]
    dot: bool,
}

impl Map {
    pub fn run(self) -> Outcome {
        let Some(game) = reported(inspect(self.world.recipe())) else { return Ok(1) };
        let graphs = [graph::of_rooms(&game.ir), graph::of_scenes(&game.ir)];
        let extension = self.output.as_ref().and_then(|file| file.extension()).unwrap_or_default();
        if ["png", "jpg", "jpeg", "pdf"].iter().any(|other| extension.eq_ignore_ascii_case(other)) {
            return Err("a map is SVG or DOT; call the file .svg or .dot".into());
        }
        let is_dot =
            self.dot || ["dot", "gv"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        let text = if is_dot {
            dot::write(&game.ir.title, &graphs)
        } else {
            svg::draw(&game.ir.title, &graphs)
        };
        match &self.output {
            Some(file) => crate::world::write_beside(&game.sources, file, text.as_bytes(), false)?,
            None => return crate::print(&text),
        }
        Ok(0)
    }
}

/// Without the characters that XML forbids, since DOT too ends as SVG.
fn drawable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    )
}
