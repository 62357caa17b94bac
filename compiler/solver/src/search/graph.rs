//! The exhaustive search: every state that could matter, nearest first.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use itertools::{Either, Itertools};
use rayon::prelude::*;

use crate::analysis::Key;
use crate::doubt::Doubt;
use crate::moves::{Move, Player, TaskId, wording};
use crate::story::{Part, Snapshot, Story};
use crate::study::{Fate, Study};

/// How many states are expanded side by side.
const BATCH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateId(u32);

struct State {
    snapshot: Snapshot,
    fate: Fate,
    /// How it was first reached.
    from: Option<(StateId, Move)>,
    next: Box<[StateId]>,
}

/// A state that is known already, or a new one.
type Reached = Either<StateId, (Key, State)>;

pub struct Graph<'a> {
    study: &'a Study<'a>,
    /// All but the scenes, of which a state needs only its own.
    tasks: Vec<TaskId>,
    scenes: HashMap<i32, TaskId>,
    states: IndexMap<Key, State, RandomState>,
    expanded: usize,
    moves: usize,
    bytes: usize,
    /// Moves for which there are no words.
    banned: Vec<Move>,
    win: Option<StateId>,
}

#[derive(Clone, Copy)]
pub enum Limit {
    Moves(usize),
    Budget,
}

impl<'a> Graph<'a> {
    pub fn new(study: &'a Study<'a>, root: Snapshot, banned: Vec<Move>) -> Self {
        let mut story = study.story(&root);
        let state =
            State { snapshot: root, fate: study.fate(&mut story), from: None, next: [].into() };
        let (scenes, tasks) =
            study.menu.tasks().partition_map(|task| match study.kept(task).task.venue() {
                Some((Part::SCENE, scene)) => Either::Left((scene, task)),
                _ => Either::Right(task),
            });
        let states = IndexMap::default();
        let mut graph = Self {
            study,
            tasks,
            scenes,
            states,
            expanded: 0,
            moves: 0,
            bytes: 0,
            banned,
            win: None,
        };
        graph.add(study.keys.key(&story), state);
        graph
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn is_whole(&self) -> bool {
        self.expanded == self.states.len()
    }

    fn state(&self, id: StateId) -> &State {
        &self.states[id.0 as usize]
    }

    fn ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.states.len() as u32).map(StateId)
    }

    fn add(&mut self, key: Key, state: State) -> StateId {
        // The allocator keeps a little for each piece, and the table has room to spare.
        let bytes =
            size_of_val(&*key) + size_of_val(&*state.snapshot) + 2 * size_of::<(Key, State)>() + 96;
        let (entry, fate) = (self.states.entry(key), state.fate);
        let id = StateId(entry.index() as u32);
        entry.or_insert_with(|| {
            self.bytes += bytes;
            state
        });
        self.win = self.win.or((fate == Fate::Won).then_some(id));
        id
    }

    /// Goes on until it is whole, or meets the limit, or has a win and `stops_at_a_win`.
    pub fn grow(&mut self, limit: Limit, stops_at_a_win: bool) {
        let budget = self.study.budget;
        while !(self.is_whole() || stops_at_a_win && self.win.is_some()) {
            let most = match limit {
                _ if budget.is_late() => return self.study.doubt(Doubt::Time),
                _ if self.bytes > budget.memory => return self.study.doubt(Doubt::Memory),
                Limit::Moves(most) if self.moves >= most => return,
                Limit::Moves(most) => 1 + (most - self.moves) * self.expanded / self.moves.max(1),
                Limit::Budget => BATCH,
            };
            let batch = self.expanded..self.states.len().min(self.expanded + BATCH.min(most));
            let results: Vec<_> = batch
                .into_par_iter()
                .map_init(
                    || Player::new(self.study),
                    |player, index| self.expand(player, StateId(index as u32)),
                )
                .collect();
            for (next, moves) in results {
                let next = next
                    .into_iter()
                    .map(|next| next.left_or_else(|(key, state)| self.add(key, state)));
                let next: Box<[_]> = next.sorted_unstable().dedup().collect();
                // Working back from the wins keeps each edge a second time.
                self.bytes += 3 * size_of_val(&*next);
                self.states[self.expanded].next = next;
                (self.expanded, self.moves) = (self.expanded + 1, self.moves + moves);
            }
        }
    }

    fn expand(&self, player: &mut Player, id: StateId) -> (Vec<Reached>, usize) {
        let (mut next, mut moves) = (vec![], 0);
        self.each_move(player, id, |player, step, fate, key| {
            moves += 1;
            next.push(match self.states.get_index_of(&key) {
                Some(index) => Either::Left(StateId(index as u32)),
                None => Either::Right((
                    key,
                    State {
                        snapshot: player.snapshot(),
                        fate,
                        from: Some((id, step)),
                        next: [].into(),
                    },
                )),
            });
        });
        (next, moves)
    }

    fn each_move(
        &self,
        player: &mut Player,
        id: StateId,
        mut visit: impl FnMut(&mut Player, Move, Fate, Key),
    ) {
        if self.state(id).fate == Fate::Open {
            player.stand_at(&self.state(id).snapshot);
            let scene = self.scenes.get(&player.before.value(Part::SCENE));
            player.each_move(scene.into_iter().chain(&self.tasks), true, |player, step, fate| {
                if !self.banned.contains(&step) {
                    // All the endings of a kind are one, and quitting is a loss.
                    let key = if fate == Fate::Open {
                        self.study.keys.key(&player.after)
                    } else {
                        [(u32::MAX, fate as i32)].into()
                    };
                    visit(player, step, fate, key);
                }
            });
        }
    }

    fn path(&self, to: StateId) -> Vec<Move> {
        let steps = std::iter::successors(self.state(to).from.as_ref(), |step| {
            self.state(step.0).from.as_ref()
        });
        steps.map(|step| step.1.clone()).collect_vec().into_iter().rev().collect()
    }

    /// A shortest one.
    pub fn win(&self) -> Option<Vec<Move>> {
        self.win.map(|win| self.path(win))
    }

    /// How many moves each state is from a win, in a whole graph.
    pub fn distances(&self) -> Vec<Option<u32>> {
        let mut sources = vec![vec![]; self.len()];
        for id in self.ids() {
            self.state(id).next.iter().for_each(|next| sources[next.0 as usize].push(id));
        }
        let mut distances = vec![None; self.len()];
        let mut layer = self.win.into_iter().collect_vec();
        for distance in 0.. {
            layer.retain(|id| {
                distances[id.0 as usize].is_none()
                    && distances[id.0 as usize].replace(distance).is_none()
            });
            if layer.is_empty() {
                break;
            }
            layer = layer.iter().flat_map(|id| sources[id.0 as usize].iter().copied()).collect();
        }
        distances
    }

    /// The path through each move that leaves the game going on but out of hope, shortest first.
    pub fn slips<'g>(
        &'g self,
        distances: &'g [Option<u32>],
    ) -> impl Iterator<Item = Vec<Move>> + 'g {
        let is_dead =
            |id: &StateId| self.state(*id).fate == Fate::Open && distances[id.0 as usize].is_none();
        let brinks = self.ids().filter(move |id| {
            distances[id.0 as usize].is_some() && self.state(*id).next.iter().any(is_dead)
        });
        let mut player = Player::new(self.study);
        brinks.flat_map(move |id| {
            let mut slips = vec![];
            self.each_move(&mut player, id, |_, step, _, key| {
                if self.states.get_index_of(&key).is_some_and(|next| is_dead(&StateId(next as u32)))
                {
                    slips.push([self.path(id), vec![step]].concat());
                }
            });
            slips
        })
    }

    /// Finds a state from which no move towards a win can be put into words, and gives a move.
    pub fn find_wordless(&self, distances: &[Option<u32>]) -> Option<Move> {
        let study = self.study;
        let typist = || (Player::new(study), Story::open(study.model.game.world, 0, None, &mut ()));
        let wordless =
            (0..self.len()).into_par_iter().map_init(typist, |(player, typed), index| {
                let (mut wordless, mut is_worded) = (None, false);
                self.each_move(player, StateId(index as u32), |player, step, _, key| {
                    let distance = self.states.get_index_of(&key).and_then(|next| distances[next]);
                    if !is_worded && distance.is_some() && distance < distances[index] {
                        typed.take_up(&player.before);
                        is_worded = wording(study, &step, typed, &player.after).is_some();
                        wordless = Some(step);
                    }
                });
                wordless.filter(|_| !is_worded)
            });
        wordless.find_map_first(|step| step)
    }
}
