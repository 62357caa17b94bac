//! Chooses among things of one name by trying them.

use super::{Command, Token};
use crate::engine::{Engine, Outcome};
use crate::tables::{ObjectId, SLOTS, Tables};

/// What a choice of twins has going for it before it is tried: ranks, then file order.
type Merit = (u8, [u32; SLOTS]);

/// Enough for every twin of one slot. Only pairs of very many can come to more.
const MOST_TRIALS: u32 = 70_000;

#[derive(Default)]
struct Trials {
    best: Option<Trial>,
    count: u32,
}

struct Trial {
    outcome: Outcome,
    merit: Merit,
    slots: [i32; SLOTS],
}

impl<W: Tables> Engine<'_, W> {
    /// Fills the command's slots with the first twins that succeed or, if none do, with those
    /// that fail most tellingly.
    #[inline(never)]
    pub(crate) fn choose_twins(&mut self, command: &mut Command, tokens: &[Token]) {
        let mut trials = Trials::default();
        self.try_twins(command, tokens, 0, Merit::default(), &mut trials);
        if let Some(best) = trials.best {
            command.act.slots = best.slots;
        }
    }

    /// Tries each choice for the slots from `from` on, and leaves the command as it was.
    fn try_twins(
        &mut self,
        command: &mut Command,
        tokens: &[Token],
        from: usize,
        merit: Merit,
        trials: &mut Trials,
    ) {
        if trials.count == MOST_TRIALS {
            return;
        }
        let Some(slot) = (from..SLOTS).find(|&slot| command.twins.has(slot)) else {
            trials.count += 1;
            let best = &mut trials.best;
            let beats = |outcome| {
                best.as_ref().is_none_or(|best| (outcome, merit) > (best.outcome, best.merit))
            };
            if beats(Outcome::Done) {
                let outcome = self.try_command(command);
                if beats(outcome) {
                    *best = Some(Trial { outcome, merit, slots: command.act.slots });
                }
            }
            return;
        };
        self.act = command.act;
        let (search, first) = (
            self.search(slot, command.names[slot.min(SLOTS - 1)].cut(tokens)),
            ObjectId::of(command.act.slot(slot)),
        );
        self.each_fit(&search, &mut |engine, twin| {
            if engine.world.are_twins(first, twin) {
                command.act.fill(slot, twin.value());
                engine.act = command.act;
                let mut merit = (merit.0 + engine.rank(&search, twin), merit.1);
                merit.1[slot.min(SLOTS - 1)] = engine.precedence(twin);
                engine.try_twins(command, tokens, slot + 1, merit, trials);
            }
        });
        command.act.fill(slot, first.value());
    }

    /// How a command would go. One that changes too much to be taken back counts as a success.
    pub(super) fn try_command(&mut self, command: &Command) -> Outcome {
        self.rehearse(|engine| engine.perform_command(command)).unwrap_or(Outcome::Done)
    }
}
