//! `talekiln solve`: finds a win or the dead ends, or proves that there are none.

use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use talekiln_compiler::{Inspected, inspect};
use talekiln_solver::{
    Budget, DeadEnd, Doubt, Path, Proof, Unreached, Verdict, find_dead_ends, find_win,
};

use crate::Outcome;
use crate::output::{note, note_styled, out};
use crate::world::{WorldArgs, reported};

const WELL: u8 = 0;
pub const FLAWED: u8 = 1;
pub const FAULTY: u8 = 2;
const UNKNOWN: u8 = 3;
/// The rest of a long list is only counted.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    world: WorldArgs,
    /// Look for states in which the game goes on but can no longer be won
    #[arg(long)]
    dead_ends: bool,
    /// Aim at this condition in place of a win, such as "player.has(lamp)"
    #[arg(long, value_name = "CONDITION")]
    goal: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
pub struct Limits {
    /// How long the solver may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    time: u32,
    /// How much memory its search may keep
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// What chance does in the game that it plays
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

impl Solve {
    pub fn run(self) -> Outcome {
        let Some(game) = reported(inspect(self.world.recipe().for_solving(self.goal.clone())))
        else {
            return Ok(FAULTY);
        };
        if self.dead_ends {
            let verdict = self.limits.spend(|budget| find_dead_ends(&game, budget));
            if let Verdict::Found(found) = &verdict {
                print(&found[0].path);
            }
            return Ok(tell_dead_ends(&game, &verdict, |_| true));
        }
        let (verdict, unreached) = self.limits.spend(|budget| find_win(&game, budget));
        let (aim, done) =
            if self.goal.is_some() { ("The goal", "met") } else { ("The game", "won") };
        let status = match verdict {
            Verdict::Found(path) => {
                print(&path);
                note!("{aim} can be {done}: {}, replayed through the parser.", counted(&path));
                return Ok(WELL);
            }
            Verdict::Absent(proof) => {
                note!("{aim} cannot be {done}. {}", grounds(proof));
                FLAWED
            }
            Verdict::Unknown(doubts) => {
                unknown(&format!("{} can be {done}", aim.to_lowercase()), &doubts)
            }
        };
        tell_unreached(&game, &unreached);
        if self.goal.is_none() && !game.ir.has_winning_code() {
            note!("Nothing in it calls `win()`. Use `--goal CONDITION` to aim at something else.");
        }
        Ok(status)
    }
}

impl Limits {
    /// Shows how the work is going, on one line of a terminal or now and then in a log.
    pub fn spend<T: Send>(&self, work: impl FnOnce(&Budget) -> T + Send) -> T {
        let budget = &Budget::new(
            Duration::from_secs(self.time.into()),
            (self.memory as usize).saturating_mul(1 << 20),
            self.seed,
        );
        let (is_terminal, started) = (std::io::stderr().is_terminal(), Instant::now());
        let (sender, receiver) = channel();
        std::thread::scope(|scope| {
            scope.spawn(move || sender.send(work(budget)));
            let (pause, clear, end) =
                if is_terminal { (250, "\r\x1b[K", "") } else { (10_000, "", "\n") };
            loop {
                let result = receiver.recv_timeout(Duration::from_millis(pause));
                let _ = std::io::stderr().write_all(clear.as_bytes());
                match result {
                    Err(RecvTimeoutError::Timeout) => {
                        let (stage, states) = budget.progress();
                        let seconds = started.elapsed().as_secs();
                        note_styled(&format!(
                            "{seconds} of {} s, {states} states: {stage}{end}",
                            self.time
                        ));
                    }
                    result => break result.expect("the solver does not panic"),
                }
            }
        })
    }
}

fn print(path: &Path) {
    path.commands.iter().for_each(|command| out!("{command}"));
}

fn counted(path: &Path) -> String {
    let seed = path.seed.map_or_default(|seed| format!(" with --seed {seed}"));
    format!(
        "{} command{}{seed}",
        path.commands.len(),
        if path.commands.len() == 1 { "" } else { "s" }
    )
}

fn grounds(proof: Proof) -> String {
    match proof {
        Proof::Analysis => {
            "Proof: no chain of moves and rules leads there, even if nothing were ever lost."
                .to_owned()
        }
        Proof::Search(states) => {
            format!("Proof: every state that could matter was searched ({states}).")
        }
        Proof::Harmless => {
            "Proof: it can be won, and every move can be undone or closes no way.".to_owned()
        }
    }
}

fn unknown(question: &str, doubts: &BTreeSet<Doubt>) -> u8 {
    note!("It is unknown whether {question}:");
    doubts.iter().for_each(|doubt| note!("  {doubt}"));
    UNKNOWN
}

/// Gives the status. Only the dead ends that pass the test count against the game.
pub fn tell_dead_ends(
    game: &Inspected,
    verdict: &Verdict<Vec<DeadEnd>>,
    counts: impl Fn(&DeadEnd) -> bool,
) -> u8 {
    let found = match verdict {
        Verdict::Found(found) => found,
        Verdict::Absent(proof) => {
            note!("There is no dead end. {}", grounds(*proof));
            return WELL;
        }
        Verdict::Unknown(doubts) => {
            return unknown("there is a dead end, though none was found", doubts);
        }
    };
    for (number, dead_end) in (1..).zip(found) {
        let Some(last) = dead_end.path.commands.last() else {
            note!(
                "The start is a dead end: the game cannot be won at all. `talekiln solve` says how far it gets."
            );
            return FLAWED;
        };
        let mark = if dead_end.is_intended { " (intended)" } else { "" };
        note!("Dead end {number}{mark}, in {}:", counted(&dead_end.path));
        note!("  path: {}\n  done by: {last}", dead_end.path.commands.join(". "));
        dead_end.rules.iter().for_each(|&rule| note!("  rule: {}", game.sources.cite(rule)));
        if !dead_end.losses.is_empty() {
            note!("  lost: {}", dead_end.losses.join("; "));
        }
    }
    note!("Found {} dead end{}.", found.len(), if found.len() == 1 { "" } else { "s" });
    if found.iter().any(counts) { FLAWED } else { WELL }
}

fn tell_unreached(game: &Inspected, unreached: &Unreached) {
    let cite = |&(span, points): &(_, i32)| match points {
        0 => game.sources.cite(span),
        _ => format!(
            "{} ({points} point{})",
            game.sources.cite(span),
            if points == 1 { "" } else { "s" }
        ),
    };
    let rooms = unreached.rooms.iter().map(|&room| game.sources.cite(room)).collect();
    for (what, lines) in
        [("Rooms", rooms), ("Rules", unreached.rules.iter().map(cite).collect::<Vec<_>>())]
    {
        if !lines.is_empty() {
            note!("{what} never reached ({}):", lines.len());
        }
        lines.iter().take(MOST_LISTED).for_each(|line| note!("  {line}"));
        if lines.len() > MOST_LISTED {
            note!("  and {} more", lines.len() - MOST_LISTED);
        }
    }
    let points = unreached.rules.iter().fold(0, |sum: i32, rule| sum.saturating_add(rule.1));
    if points > 0 {
        note!("Points never reached: {points} of {}.", game.ir.top_score);
    }
}
