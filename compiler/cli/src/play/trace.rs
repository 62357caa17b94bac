//! Explains how a line was read, and which rules ran or why not.

use std::fmt::Write;

use talekiln::ObjectId;
use talekiln::tables::{Sense, SlotKind, lexeme};
use talekiln_compiler::Inspected;
use talekiln_compiler::ir::{DIRECTIONS, Sign};

use talekiln_memory::Heard;

pub fn label(game: &Inspected, object: ObjectId) -> String {
    match game.ir.objects.get(object.index()).filter(|_| object.is_some()) {
        Some(object) if object.id.is_empty() => format!("\"{}\"", object.name),
        Some(object) => object.id.clone(),
        None => "none".into(),
    }
}

pub fn explain(game: &Inspected, line: &str, marks: &[Heard]) -> String {
    let mut text = format!("[words: {}]\n", words(game, line).join(" "));
    for (index, [actor, slots @ ..], line) in marks {
        let mark = &game.ir.marks[*index];
        let why = match mark.sign {
            Sign::Action(action) => {
                let action = &game.ir.actions[action.index()];
                let filled = action.slots.iter().zip(slots).filter(|(_, value)| **value != 0).map(
                    |(slot, &value)| {
                        let shown = match slot.kind {
                            SlotKind::Number => value.to_string(),
                            SlotKind::Direction => DIRECTIONS[value as usize - 1].to_owned(),
                            SlotKind::Text | SlotKind::Topic => {
                                let typed = line
                                    .get(usize::from(value as u8)..usize::from((value >> 8) as u8));
                                format!("{:?}", String::from_utf8_lossy(typed.unwrap_or_default()))
                            }
                            _ => label(game, ObjectId(value as u16)),
                        };
                        format!(", {} = {shown}", slot.letter)
                    },
                );
                let by = if *actor == 1 {
                    String::new()
                } else {
                    format!(" by {}", label(game, ObjectId(*actor as u16)))
                };
                let _ = writeln!(text, "[action: {}{by}{}]", action.id, filled.collect::<String>());
                continue;
            }
            Sign::Ran => "ran",
            Sign::Excepted => "skipped, by its `except`",
            Sign::Elsewhere => "skipped, since it is `at` another place",
            Sign::Spent => "skipped, since it has run `once`",
            Sign::Untrue => "skipped, since its `when` is false",
            Sign::Text => continue,
        };
        let _ = writeln!(text, "[{why}: {}]", game.sources.cite(mark.span));
    }
    if marks.is_empty() {
        text += "[no action began, and no rule ran]\n";
    }
    text
}

/// Each word, with what the grammar makes of it if that is not plain.
fn words(game: &Inspected, line: &str) -> Vec<String> {
    let mut at = 0;
    let cut = std::iter::from_fn(|| lexeme(line.as_bytes(), at).inspect(|word| at = word.end));
    let notes = cut.map(|word| line[word].to_lowercase()).map(|word| {
        match *game.world.vocabulary.look_up(word.as_bytes()) {
            (_, Sense::Filler) => format!("{word}(skipped)"),
            (_, Sense::Direction(_)) => format!("{word}(direction)"),
            (_, Sense::Pronoun(_)) => format!("{word}(pronoun)"),
            (id, _) if id.index() == 0 && word.parse::<i32>().is_err() => {
                format!("{word}(unknown)")
            }
            _ => word,
        }
    });
    notes.collect()
}
