//! Finds words for a move, by trying them on the real parser.

use itertools::Itertools;
use talekiln_compiler::ir::{DIRECTIONS, Piece, Sign};
use talekiln_engine::tables::{ObjectId, Sense, SlotKind, Traits};
use talekiln_engine::{Attempt, Host, Status};

use super::{Move, Player};
use crate::analysis::Model;
use crate::story::{Part, Story};
use crate::study::{Fate, Study};

/// How many lines are tried for one move.
const MOST_TRIES: usize = 3000;

/// Plays the moves as typed lines, in a new game. Gives the lines and how it stands, or else the
/// move that no line would do.
pub fn type_out<'m>(study: &Study, moves: &'m [Move]) -> Result<(Vec<String>, Fate), &'m Move> {
    let world = study.model.game.world;
    let (mut typed, mut player) =
        (Story::open(world, study.budget.seed, None, &mut ()), Player::new(study));
    let (mut lines, mut status) = (vec![], Status::Playing);
    for next in moves {
        player.before.take_up(&typed);
        let line = player
            .play(next)
            .and_then(|_| wording(study, next, &typed, &player.after))
            .ok_or(next)?;
        status = typed.game().play(&line, &mut ());
        lines.push(line);
    }
    Ok((lines, if status == Status::Quit { Fate::Lost } else { study.fate(&mut typed) }))
}

/// A line that takes the story from `before` to exactly `after`.
pub fn wording(study: &Study, next: &Move, before: &Story, after: &Story) -> Option<String> {
    let serves = |line: &String| {
        let mut trial = before.clone();
        trial.game().play(line, &mut ());
        trial.agrees_with(after)
    };
    let model = &study.model;
    let with_holder = || lines(model, &naming_holder(model, next, before)?).find(serves);
    lines(model, next).find(serves).or_else(with_holder)
}

/// The move with its thing's holder in a spare slot. "From the pan" tells one heap from another.
fn naming_holder(model: &Model, next: &Move, story: &Story) -> Option<Move> {
    let first = next.attempts.first()?;
    let kinds = model.action(first.action).slots.iter().map(|slot| slot.kind);
    let things = kinds.positions(|kind| kind == SlotKind::Thing);
    let (spare, filled): (Vec<_>, Vec<_>) = things.partition(|&slot| first.slots[slot] == 0);
    let holder = story.value(Part::Place(ObjectId(first.slots[*filled.first()?] as u16)));
    let (spare, mut named) = (*spare.first()?, next.clone());
    named.attempts.iter_mut().for_each(|attempt| attempt.slots[spare] = holder);
    Some(named)
}

/// Whether the parser takes some line to mean this, whatever then comes of it.
pub fn is_understood(model: &Model, next: &Move, story: &Story) -> bool {
    struct FirstAction<'a>(&'a Model<'a>, Option<(Sign, [i32; 4])>);

    impl Host for FirstAction<'_> {
        fn write(&mut self, _text: &[u8]) {}

        fn mark(&mut self, mark: usize, values: [i32; 4], _line: &[u8]) {
            self.1.get_or_insert((self.0.ir.marks[mark].sign, values));
        }
    }

    let Attempt { action, actor, slots: [a, b, c], .. } = next.attempts[0];
    lines(model, next).any(|line| {
        let mut heard = FirstAction(model, None);
        story.clone().game().play(line, &mut heard);
        heard.1 == Some((Sign::Action(action), [actor.value(), a, b, c]))
    })
}

/// The lines that might mean it, the plainest first.
pub fn lines<'a>(model: &'a Model, next: &'a Move) -> Box<dyn Iterator<Item = String> + 'a> {
    let Some(first) = next.attempts.first() else {
        return Box::new([next.text.to_string()].into_iter());
    };
    let phrases = move |slot: usize| phrases(model, next, slot);
    let is_filled = move |slot: usize| {
        first.slots[slot] != 0 || model.action(first.action).slots[slot].kind == SlotKind::Number
    };
    let slots = (0..model.action(first.action).slots.len()).filter(move |&slot| is_filled(slot));
    let patterns = model.ir.patterns.iter().filter(|pattern| pattern.action == first.action);
    // Those that say the most and no more than is meant, and of those the stock ones.
    let patterns = patterns.filter(move |pattern| {
        pattern.pieces.iter().all(|piece| !matches!(piece, Piece::Slot(slot) if !is_filled(*slot)))
    });
    let unsaid = |pieces: &[Piece]| {
        slots.clone().filter(|&slot| !pieces.contains(&Piece::Slot(slot))).count()
    };
    let worded = patterns
        .sorted_by_key(|pattern| {
            (unsaid(&pattern.pieces), !model.game.sources.file_of(pattern.span).is_library())
        })
        .map(|pattern| {
            let piece = |piece: &Piece| match piece {
                Piece::Word(words) => words.clone(),
                Piece::Slot(slot) => phrases(*slot),
            };
            pattern.pieces.iter().map(piece).collect_vec()
        });
    let deeds = model.ir.deeds.iter().filter(|deed| deed.action == first.action).flat_map(|deed| {
        let triggers = deed.triggers.iter().map(|trigger| trigger.join(" ")).collect_vec();
        // All the subjects tell it from the most other deeds, but a name may be a trigger too.
        let mixes = (0..=deed.subjects.len().min(8))
            .rev()
            .flat_map(|size| deed.subjects.iter().combinations(size).take(20));
        mixes.map(move |subjects| {
            let subjects = subjects.into_iter().map(|&subject| names(model, subject, 1));
            [triggers.clone()]
                .into_iter()
                .chain(deed.argument.map(phrases))
                .chain(subjects)
                .collect_vec()
        })
    });
    let mut forms = if model.ir.keywords_come_first {
        deeds.chain(worded).collect_vec()
    } else {
        worded.chain(deeds).collect_vec()
    };
    if first.actor != ObjectId::PLAYER {
        let addresses =
            names(model, first.actor, 1).into_iter().map(|name| name + ",").collect_vec();
        forms.iter_mut().for_each(|form| form.insert(0, addresses.clone()));
    }
    let each = MOST_TRIES / forms.len().max(1);
    let plainest = forms
        .iter()
        .map(|form| form.iter().filter_map(|choices| choices.first()).join(" "))
        .collect_vec();
    let rest = forms.into_iter().flat_map(move |form| {
        form.into_iter().multi_cartesian_product().take(each).map(|words| words.join(" "))
    });
    Box::new(plainest.into_iter().take(1).chain(rest))
}

fn phrases(model: &Model, next: &Move, slot: usize) -> Vec<String> {
    let first = &next.attempts[0];
    let value = first.slots[slot];
    match model.action(first.action).slots[slot].kind {
        SlotKind::Number => vec![value.to_string()],
        SlotKind::Direction => {
            let way = value as usize - 1;
            model
                .ir
                .grammar
                .directions
                .get(way)
                .into_iter()
                .cloned()
                .chain([DIRECTIONS[way].to_owned()])
                .dedup()
                .collect()
        }
        SlotKind::Text | SlotKind::Topic => vec![next.text.to_string()],
        _ => {
            let things = next
                .attempts
                .iter()
                .map(|attempt| (attempt.slots[slot], attempt.wanted[slot]))
                .dedup();
            let names = things.map(|(thing, count)| names(model, ObjectId(thing as u16), count));
            names
                .multi_cartesian_product()
                .take(MOST_TRIES)
                .map(|names| names.join(" and "))
                .collect()
        }
    }
}

fn names(model: &Model, thing: ObjectId, count: i32) -> Vec<String> {
    let (object, senses) = (model.object(thing), &model.ir.grammar.senses);
    let words_for = |test: fn(&Sense) -> bool| {
        senses.iter().filter(move |sense| test(sense.1)).map(|sense| (*sense.1, sense.0))
    };
    let me = words_for(|sense| *sense == Sense::Me)
        .take(usize::from(thing == ObjectId::PLAYER))
        .map(|me| me.1.clone());
    let name = if count > 1 { format!("{count} {}", object.plural) } else { object.name.clone() };
    let ordinals = words_for(|sense| matches!(sense, Sense::Ordinal(_)))
        .dedup_by(|one, other| one.0 == other.0);
    let ordinals = ordinals.map(|ordinal| format!("{} {}", ordinal.1, object.name));
    let tags = object
        .tags
        .iter()
        .map(|tag| if count > 1 { format!("{count} {tag}") } else { tag.clone() });
    let counted = model.is(thing, Traits::PILE).then(|| format!("{count} {}", object.name));
    let last_word = name.rsplit(' ').next().map(str::to_owned);
    me.chain([name.clone()])
        .chain(counted)
        .chain(ordinals)
        .chain(tags)
        .chain(last_word)
        .filter(|name| !name.is_empty())
        .unique()
        .collect()
}
