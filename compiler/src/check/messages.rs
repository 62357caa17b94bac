//! The engine's messages, and the author's replacements for them and for the library's texts.

use indexmap::IndexMap;
use talekiln_engine::tables::Message;

use super::Checker;
use super::names::Name;
use super::script::{Context, SlotName};
use crate::ir::{Expr, Script, Type};
use crate::model::Text;

/// These are used as they stand, spaces and all.
const VERBATIM: [Message; 5] =
    [Message::The, Message::Comma, Message::And, Message::DefaultSave, Message::LeavingSave];

/// These do not end their line.
const INLINE: [Message; 13] = [
    Message::Someone,
    Message::Numbered,
    Message::Nothing,
    Message::StatusPlace,
    Message::StatusProgress,
    Message::More,
    Message::Yourself,
    Message::Endless,
    Message::ContentsHere,
    Message::ContentsOf,
    Message::Which,
    Message::Label,
    Message::SaveName,
];

impl Checker<'_> {
    pub(super) fn check_messages(&mut self, library: &[(Text, Text)], author: &[(Text, Text)]) {
        let mut texts: IndexMap<_, _> =
            library.iter().map(|(name, text)| (name.as_str(), text)).collect();
        for (name, text) in author {
            let of_rule_set =
                if let Some(Name::Define(define)) = self.name(name) { Some(define) } else { None };
            let define = self.library_names.get(name.as_str()).copied().or(of_rule_set);
            if let Some(stock) = texts.get_mut(name.as_str()) {
                *stock = text;
            } else if let Some(define) = define.filter(|&define| self.is_text_define(define)) {
                self.defines[define.0].keys.text = Some(text.clone());
            } else {
                let shared =
                    self.library_names.iter().filter(|(_, define)| self.is_text_define(**define));
                let known: Vec<_> = shared
                    .map(|(name, _)| name.as_str())
                    .chain(texts.keys().copied())
                    .map(str::to_owned)
                    .collect();
                self.diagnostics.unknown(name.span, "message", name, known);
            }
        }
        for &(message, name, letters) in Message::ALL {
            let text = texts[name];
            let slots = letters.chars().enumerate().map(|(index, letter)| {
                let kind = [('N', Type::Number), ('T', Type::Typed)]
                    .iter()
                    .find(|kind| kind.0 == letter)
                    .map_or(Type::Object, |kind| kind.1);
                SlotName { letter, index, kind, set: None }
            });
            let context = Context::with_slots(format!("message {name}"), slots.collect());
            let script = match message {
                _ if VERBATIM.contains(&message) => {
                    Script { expr: self.text_value(text), span: text.span }
                }
                _ if INLINE.contains(&message) => self.text(text, context),
                _ => self.text(text, context).map(Expr::line),
            };
            self.world.messages.push(script);
        }
    }

    fn is_text_define(&self, define: crate::ir::DefineId) -> bool {
        self.defines[define.0].keys.text.is_some()
    }
}
