//! Tries the quick ways to a verdict before the slow ones, and claims only what each has shown.

use std::collections::BTreeSet;

use talekiln_compiler::Inspected;

use crate::budget::Budget;
use crate::doubt::Doubt;
use crate::moves::{Move, lines, type_out};
use crate::proof::risky_tasks;
use crate::report::{DeadEnd, Path, Unreached};
use crate::search::{Climber, Graph, Limit, Traps, shorten};
use crate::story::Snapshot;
use crate::study::{Fate, Study};

/// How many moves the exhaustive search gets before anything else is tried.
const FIRST_LOOK: usize = 150_000;
/// The climber's turns: the share of the time that is left which each may take, and its fresh
/// starts. The exhaustive search has a turn after each.
const CLIMBS: [(f64, usize, Limit); 2] =
    [(0.8, 8, Limit::Moves(1_000_000)), (0.7, 200, Limit::Budget)];
/// Rule text nests deeply, and the analysis recurses on it.
const STACK: usize = 256 << 20;

pub enum Verdict<T> {
    Found(T),
    Absent(Proof),
    Unknown(BTreeSet<Doubt>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The rules could not lead to a win, even if nothing were ever lost or used up.
    Analysis,
    /// This many states are all that differ in anything that matters.
    Search(usize),
    /// The game can be won, and every move can be undone or closes no way.
    Harmless,
}

/// Also says what was never reached, unless a win is found.
pub fn find_win(game: &Inspected, budget: &Budget) -> (Verdict<Path>, Unreached) {
    on_all_cores(|| {
        let Some(study) = Study::new(game, budget, false) else {
            return (late(), Unreached::default());
        };
        let mut solver = Solver::new(&study);
        let verdict = solver.find_win(true);
        let unreached = match verdict {
            Verdict::Found(_) => Unreached::default(),
            Verdict::Absent(Proof::Analysis) => Unreached::new(&study, false),
            _ => Unreached::new(&study, true),
        };
        (verdict, unreached)
    })
}

/// One for each cause, the shortest first. If the game cannot be won at all, its path is empty.
pub fn find_dead_ends(game: &Inspected, budget: &Budget) -> Verdict<Vec<DeadEnd>> {
    on_all_cores(|| match Study::new(game, budget, game.ir.goal.is_some()) {
        Some(study) => Solver::new(&study).find_dead_ends(),
        None => late(),
    })
}

fn late<T>() -> Verdict<T> {
    Verdict::Unknown([Doubt::Time].into())
}

fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: std::sync::LazyLock<rayon::ThreadPool> = std::sync::LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().stack_size(STACK).build().expect("threads can be started")
    });
    POOL.install(work)
}

pub(crate) struct Solver<'a> {
    study: &'a Study<'a>,
    graph: Graph<'a>,
    climber: Climber<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        Self {
            study,
            graph: Graph::new(study, Snapshot::default(), vec![]),
            climber: Climber::new(study),
        }
    }

    fn unknown<T>(&self) -> Verdict<T> {
        let (study, mut doubts) = (self.study, self.study.doubts());
        if !self.graph.is_whole() || doubts.contains(&Doubt::Time) {
            doubts.extend(
                study
                    .keys
                    .endless
                    .iter()
                    .map(|&var| Doubt::Counter(crate::report::var_name(&study.model, var))),
            );
            doubts.extend(doubts.is_empty().then_some(Doubt::Time));
        }
        Verdict::Unknown(doubts)
    }

    /// What the tools play is not the game, if it leans on a Rust function.
    fn has_stand_ins(&self) -> bool {
        self.study.doubts().iter().any(|doubt| matches!(doubt, Doubt::Native(_)))
    }

    pub fn find_win(&mut self, is_shown: bool) -> Verdict<Path> {
        let (study, budget) = (self.study, self.study.budget);
        if !study.possible.may_win(&study.model) {
            return Verdict::Absent(Proof::Analysis);
        }
        let (mut climbs, mut limit) = (CLIMBS.iter().peekable(), Limit::Moves(FIRST_LOOK));
        loop {
            budget.begin("searching every state");
            self.graph.grow(limit, true);
            let mut moves = self.graph.win();
            if moves.is_none() && self.graph.is_whole() && study.doubts().is_empty() {
                return Verdict::Absent(Proof::Search(self.graph.len()));
            }
            let could_miss = !self.graph.is_whole() || study.doubts().contains(&Doubt::Chance);
            if moves.is_none() {
                let Some(&&(share, starts, next_limit)) = climbs.peek().filter(|_| could_miss)
                else {
                    return self.unknown();
                };
                budget.begin("looking for a win");
                moves = self.climber.find_win(budget.deadline(share), starts);
                if moves.is_none() {
                    (_, limit) = (climbs.next(), next_limit);
                }
                budget.begin("shortening the walkthrough");
                moves = moves.map(|moves| {
                    let shorter = is_shown
                        .then(|| shorten(study, moves.clone(), |_, _, fate| fate == Fate::Won));
                    shorter.filter(|shorter| type_out(study, shorter).is_ok()).unwrap_or(moves)
                });
            }
            match moves.as_deref().map(|moves| type_out(study, moves)) {
                Some(Ok((_, Fate::Won))) if self.has_stand_ins() => {
                    return Verdict::Unknown(study.doubts());
                }
                Some(Ok((commands, Fate::Won))) => {
                    return Verdict::Found(Path::new(study, commands));
                }
                Some(Ok(_)) => return self.unknown(),
                Some(Err(wordless)) => self.ban(wordless),
                None => {}
            }
        }
    }

    fn doubt_wording(&self, wordless: &Move) {
        let plainest = lines(&self.study.model, wordless).next();
        self.study.doubt(Doubt::Untypeable(plainest.unwrap_or_default()));
    }

    /// Starts again without a move that cannot be typed. Nothing can be proved after that.
    fn ban(&mut self, wordless: &Move) {
        self.doubt_wording(wordless);
        self.climber.banned.push(wordless.clone());
        self.climber
            .go_back(self.climber.trail.iter().take_while(|step| step.made != *wordless).count());
        self.graph = Graph::new(self.study, Snapshot::default(), self.climber.banned.clone());
    }

    pub fn find_dead_ends(&mut self) -> Verdict<Vec<DeadEnd>> {
        let (study, budget) = (self.study, self.study.budget);
        let is_won = match self.find_win(false) {
            Verdict::Absent(_) if study.fate(&mut study.opening.clone()) != Fate::Open => {
                return Verdict::Absent(Proof::Search(1));
            }
            Verdict::Absent(_) => return Verdict::Found(vec![DeadEnd::at_the_start(study)]),
            Verdict::Unknown(_) if self.has_stand_ins() => return Verdict::Unknown(study.doubts()),
            verdict => matches!(verdict, Verdict::Found(_)),
        };
        budget.begin("checking that moves can be undone");
        let (risky, is_proof) = risky_tasks(study);
        if is_won && is_proof && risky.is_empty() {
            return Verdict::Absent(Proof::Harmless);
        }
        let mut traps = Traps::new(study);
        for limit in [Limit::Moves(2 * FIRST_LOOK), Limit::Budget] {
            budget.begin("searching every state");
            self.graph.grow(limit, false);
            if self.graph.is_whole()
                && let Some(verdict) = self.read_graph(&mut traps)
            {
                return verdict;
            }
            if matches!(limit, Limit::Moves(_))
                && (!self.graph.is_whole() || !study.doubts().is_empty())
            {
                budget.begin("trying risky moves");
                self.climber.explore(budget.deadline(0.3));
                traps.hunt(&self.climber, &risky, budget.deadline(0.8));
            }
            // With a doubt, no more searching could give a proof.
            if !traps.is_empty() || self.graph.is_whole() || !study.doubts().is_empty() {
                break;
            }
        }
        let mut found = vec![];
        for trap in traps.into_sorted() {
            match type_out(study, &trap.path) {
                Ok((commands, Fate::Open)) => found.push(DeadEnd::new(study, &trap, commands)),
                Ok(_) => {}
                Err(wordless) => self.doubt_wording(wordless),
            }
        }
        if found.is_empty() { self.unknown() } else { Verdict::Found(found) }
    }

    /// Gathers the dead ends of a whole graph, or gives the proof that it has none.
    fn read_graph(&self, traps: &mut Traps) -> Option<Verdict<Vec<DeadEnd>>> {
        let (study, distances) = (self.study, self.graph.distances());
        let (is_exact, mut has_slips) = (study.doubts().is_empty(), false);
        for path in self.graph.slips(&distances).take_while(|_| !study.budget.is_late()) {
            traps.add(path, |traps, story| is_exact || traps.is_dead(story));
            has_slips = true;
        }
        if has_slips || !is_exact || distances[0].is_none() || study.budget.is_late() {
            return None;
        }
        match self.graph.find_wordless(&distances) {
            Some(wordless) => self.doubt_wording(&wordless),
            // If the time ran out meanwhile, some states went unchecked.
            None if !study.doubts().is_empty() => {}
            None => return Some(Verdict::Absent(Proof::Search(self.graph.len()))),
        }
        None
    }
}
