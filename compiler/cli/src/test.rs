//! `talekiln test`: replays transcripts, opens old saves, and says what was never reached.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::styling::AnsiColor;
use similar::{ChangeTag, TextDiff};
use talekiln::{Flags, Game, Status, Verdict, transcript};
use talekiln_compiler::ir::{Marks, Sign};
use talekiln_compiler::{Inspected, find_in, inspect, read_text};
use talekiln_solver::find_dead_ends;

use crate::Outcome;
use crate::output::{self, out};
use crate::solve::{FLAWED, Limits, tell_dead_ends};
use crate::world::{WorldArgs, reported, write};
use talekiln::Memory;

/// The rest of a long list is only counted.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Test {
    #[command(flatten)]
    world: WorldArgs,
    /// Take what the game says now as right, and rewrite the transcripts
    #[arg(long)]
    accept: bool,
    /// List all that no transcript reaches, however much it is
    #[arg(long)]
    all: bool,
    /// Keep a save from each transcript in saves/, under this release's name, for later tests
    #[arg(long, value_name = "NAME", value_parser = release_name)]
    keep_saves: Option<String>,
    /// Also fail on any dead end that `dead_ends` in [game] does not mark as intended
    #[arg(long)]
    dead_ends: bool,
    #[command(flatten, next_help_heading = "With --dead-ends")]
    limits: Limits,
}

fn release_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    if is_plain { Ok(name.to_owned()) } else { Err("use letters, digits, `.`, `_` and `-`") }
}

#[derive(Default)]
struct Reached {
    marks: HashSet<usize>,
    rooms: HashSet<usize>,
}

impl Test {
    pub fn run(self) -> Outcome {
        let Some(game) = reported(inspect(self.world.recipe().marked(Marks::All))) else {
            return Ok(1);
        };
        let folder = self.world.folder();
        let transcripts = transcript::files(&find_in(&folder, "transcripts"), "txt");
        if transcripts.is_empty() && !self.dead_ends {
            return Err(format!(
                "there is no .txt file in {}; `talekiln play --record FILE` makes one",
                folder.join("transcripts").display()
            )
            .into());
        }
        if let Some(save) =
            transcripts.iter().filter_map(|file| self.save_for(file)).find(|save| save.exists())
        {
            return Err(format!(
                "{} is there already; choose another name for this release",
                save.display()
            )
            .into());
        }
        let (mut reached, mut failures) = (Reached::default(), 0);
        for file in &transcripts {
            failures += usize::from(!self.replay(&game, file, &mut reached)?);
        }
        let saves = transcript::files(&find_in(&folder, "saves"), "save");
        for file in &saves {
            failures += usize::from(!opens(&game, file)?);
        }
        self.report_unreached(&game, &reached);
        let differs = failures > 0 && !self.accept;
        failures += usize::from(self.dead_ends && !self.has_only_intended_dead_ends());
        let checks = transcripts.len() + saves.len() + usize::from(self.dead_ends);
        out!("\n{} passed, {failures} failed", checks - failures);
        if differs {
            out!("If the new text is right, `--accept` keeps it.");
        }
        Ok((failures > 0).into())
    }

    /// A search that finds none passes, even if it proves nothing. It says so.
    fn has_only_intended_dead_ends(&self) -> bool {
        out!("");
        inspect(self.world.recipe().for_solving(None)).is_ok_and(|compiled| {
            let verdict = self.limits.spend(|budget| find_dead_ends(&compiled.output, budget));
            tell_dead_ends(&compiled.output, &verdict, |dead_end| !dead_end.is_intended) != FLAWED
        })
    }

    fn save_for(&self, transcript: &Path) -> Option<PathBuf> {
        let name =
            format!("{}-{}.save", self.keep_saves.as_ref()?, transcript.file_stem()?.display());
        Some(find_in(&self.world.folder(), "saves").join(name))
    }

    fn replay(
        &self,
        inspected: &Inspected,
        file: &Path,
        reached: &mut Reached,
    ) -> Result<bool, String> {
        let expected =
            read_text(file).map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
        let world = inspected.world;
        let (mut cells, mut host) = (vec![0; world.memory()], Memory::default());
        let mut game = Game::new(world, &mut cells).expect("the world's own size");
        let (mut status, mut save) = (game.start(0, &mut host), None);
        let mut actual = transcript::reply(&host.take_text());
        let mut commands = transcript::commands(&expected);
        loop {
            reached.rooms.insert(game.room().index());
            if status == Status::Playing && self.keep_saves.is_some() {
                save = Memory::snapshot(&mut game);
            }
            let Some(command) = commands.next().filter(|_| status != Status::Quit) else { break };
            status = game.play(command, &mut host);
            actual += &transcript::exchange(command, &host.take_text());
        }
        reached.rooms.extend(
            world
                .object_ids()
                .filter(|&room| game.flags(room).contains(Flags::VISITED))
                .map(|room| room.index()),
        );
        reached.marks.extend(host.marks.iter().map(|mark| mark.0));
        if let Some((path, save)) = self.save_for(file).zip(save) {
            // If this fails, so does the writing, which says why.
            let _ = fs::create_dir_all(path.with_file_name(""));
            write(&path, &save, false)?;
        }
        let [old, new] = [&expected, &actual].map(|text| transcript::normalised(text));
        if old == new {
            verdict("ok", AnsiColor::Green, file);
            return Ok(true);
        }
        verdict(if self.accept { "accepted" } else { "differs" }, AnsiColor::Red, file);
        show_difference(&old, &new);
        if self.accept {
            let line_end = if expected.contains("\r\n") { "\r\n" } else { "\n" };
            write(file, actual.replace('\n', line_end).as_bytes(), false)?;
        }
        Ok(self.accept)
    }

    fn report_unreached(&self, game: &Inspected, reached: &Reached) {
        let rooms = game.ir.rooms().filter(|(id, _)| !game.ir.is_storeroom(*id));
        let rooms = rooms.map(|(id, room)| (reached.rooms.contains(&id.index()), room.span));
        let marked = |sign| {
            let marks = game.ir.marks.iter().enumerate().filter(|(_, mark)| {
                mark.sign == sign && !game.sources.file_of(mark.span).is_library()
            });
            marks
                .map(|(index, mark)| (reached.marks.contains(&index), mark.span))
                .collect::<Vec<_>>()
        };
        out!("");
        for (what, all) in [
            ("rooms", rooms.collect()),
            ("rules", marked(Sign::Ran)),
            ("texts", marked(Sign::Text)),
        ] {
            let missed: BTreeSet<_> =
                all.iter().filter(|(is_reached, _)| !is_reached).map(|(_, span)| *span).collect();
            if !all.is_empty() {
                out!(
                    "Reached {} of {} {what}{}",
                    all.len() - missed.len(),
                    all.len(),
                    if missed.is_empty() { "." } else { ", but not:" }
                );
            }
            let most = if self.all { usize::MAX } else { MOST_LISTED };
            missed.iter().take(most).for_each(|&span| out!("  {}", game.sources.cite(span)));
            if missed.len() > most {
                out!("  and {} more, which `--all` lists", missed.len() - most);
            }
        }
    }
}

fn verdict(word: &str, colour: AnsiColor, file: &Path) {
    output::write(colour.on_default().bold(), word);
    out!(" {}", file.display());
}

fn show_difference(old: &str, new: &str) {
    // After that long, the rest of the difference is shown less exactly.
    let difference = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    for hunk in difference.unified_diff().context_radius(2).iter_hunks() {
        out!("  at line {}:", hunk.ops()[0].old_range().start + 1);
        for change in hunk.iter_changes() {
            let colour =
                [(ChangeTag::Delete, AnsiColor::Red), (ChangeTag::Insert, AnsiColor::Green)]
                    .into_iter()
                    .find(|pair| pair.0 == change.tag());
            let style = colour.map_or_default(|pair| pair.1.on_default());
            output::write(style, &format!("  {} {}", change.tag(), change.value().trim_end()));
            out!("");
        }
    }
}

fn opens(inspected: &Inspected, file: &PathBuf) -> std::io::Result<bool> {
    let mut cells = vec![0; inspected.world.memory()];
    let mut game = Game::new(inspected.world, &mut cells).expect("the world's own size");
    game.start(0, &mut ());
    let (outcome, losses) = Memory::restore(&mut game, fs::read(file)?);
    match outcome {
        Verdict::Done => verdict("ok", AnsiColor::Green, file),
        Verdict::OtherGame => {
            verdict("another game's, or the `id` has changed:", AnsiColor::Red, file)
        }
        _ => verdict("does not open:", AnsiColor::Red, file),
    }
    losses.lines().for_each(|line| out!("  {line}"));
    Ok(outcome == Verdict::Done)
}
