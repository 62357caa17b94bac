//! `talekiln play`: the terminal host, with an author's aids around each line.

mod debug;
mod trace;
mod watch;

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use talekiln::{Director, Event, Game, Host, Options, Saves, Status, World, transcript};
use talekiln_compiler::ir::Marks;
use talekiln_compiler::{Inspected, inspect};

use crate::Outcome;
use crate::world::{WorldArgs, reported};
use talekiln_memory::Heard;
use watch::Watch;

#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    world: WorldArgs,
    /// Fix what chance decides [default: 0 in a pipe, otherwise a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// No wrapping, styles, status line or paging; suits screen readers
    #[arg(long)]
    plain: bool,
    /// Reload the world whenever it is saved, and keep the player's place
    #[arg(long)]
    watch: bool,
    /// Write the game to a new file, as a transcript for `talekiln test`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "watch"])]
    record: Option<PathBuf>,
}

struct Bench {
    inspected: Inspected,
    watch: Option<Watch>,
    record: Option<File>,
    is_tracing: bool,
}

/// Passes everything on to the terminal, and keeps a copy.
struct Tap<'a> {
    host: &'a mut dyn Host,
    text: Vec<u8>,
    marks: Vec<Heard>,
}

impl Play {
    pub fn run(self) -> Outcome {
        let recipe = self.world.recipe().marked(Marks::Rules);
        let Some(inspected) = reported(inspect(recipe.clone())) else { return Ok(1) };
        let record = self.record.as_ref().map(|path| {
            let _ = std::fs::create_dir_all(path.with_file_name(""));
            File::create_new(path)
                .map_err(|error| format!("cannot record in {}: {error}", path.display()))
        });
        let (world, watch) = (inspected.world, self.watch.then(|| Watch::new(recipe, &inspected)));
        let options =
            Options { seed: self.record.as_ref().map(|_| 0).or(self.seed), plain: self.plain };
        // The process ends with the game, and need not wait for all this to be freed.
        let bench = Box::leak(Box::new(Bench {
            inspected,
            watch,
            record: record.transpose()?,
            is_tracing: false,
        }));
        let status = talekiln::start::direct(world, vec![0; world.memory()].leak(), options, bench);
        match self.record.filter(|_| bench.record.is_none()) {
            Some(path) => Err(format!("the recording in {} is cut short", path.display()).into()),
            None => Ok(status),
        }
    }
}

impl Bench {
    fn tapped(
        &mut self,
        line: Option<&[u8]>,
        host: &mut dyn Host,
        step: impl FnOnce(&mut dyn Host) -> Status,
    ) -> Status {
        if self.record.is_none() && !self.is_tracing {
            return step(host);
        }
        let line = line.map(String::from_utf8_lossy);
        let line = line.as_deref();
        let mut tap = Tap { host, text: vec![], marks: vec![] };
        let status = step(&mut tap);
        let Tap { host, text, marks } = tap;
        let text = String::from_utf8_lossy(&text);
        let entry =
            line.map_or_else(|| transcript::reply(&text), |line| transcript::exchange(line, &text));
        if let Some(Err(error)) = self.record.as_mut().map(|file| file.write_all(entry.as_bytes()))
        {
            host.write(format!("[The recording has stopped: {error}.]\n").as_bytes());
            self.record = None;
        }
        if let Some(line) = line.filter(|_| self.is_tracing) {
            host.write(trace::explain(&self.inspected, line, &marks).as_bytes());
        }
        status
    }
}

impl Director<&'static World> for Bench {
    fn start(&mut self, game: &mut Game, seed: u32, host: &mut dyn Host) -> Status {
        self.tapped(None, host, |host| game.start(seed, host))
    }

    fn play(&mut self, game: &mut Game, line: &[u8], host: &mut dyn Host) -> Status {
        let line = match line.strip_prefix(b"/") {
            Some(escaped @ [b'/', ..]) => escaped,
            Some(order) => {
                let reply = self.debug(game, &String::from_utf8_lossy(order), host);
                host.write(reply.unwrap_or_else(|fault| fault + "\n").as_bytes());
                return Status::Playing;
            }
            None => line,
        };

        self.tapped(Some(line), host, |host| game.play(line, host))
    }

    fn has_news(&mut self) -> Option<bool> {
        self.watch.as_mut().map(Watch::has_changed)
    }

    fn tell_news(&mut self, game: &mut Game, host: &mut dyn Host) {
        if let Some(reloaded) = self.watch.as_mut().and_then(|watch| watch.reload(game, host)) {
            self.inspected = reloaded;
        }
    }
}

impl Host for Tap<'_> {
    fn write(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.host.write(text);
    }

    fn event(&mut self, event: Event) {
        self.host.event(event);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        self.host.saves()
    }

    fn transcribe(&mut self, on: bool) -> bool {
        self.host.transcribe(on)
    }

    fn mark(&mut self, mark: usize, values: [i32; 4], text: &[u8]) {
        self.marks.push((mark, values, text.to_vec()));
    }
}
