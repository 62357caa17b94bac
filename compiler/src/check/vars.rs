//! Variables, properties and timers, and the hidden variables behind points and variants.

use indexmap::IndexMap;
use talekiln_engine::tables::{ObjectId, VarId};

use super::Checker;
use super::kinds::FullThing;
use super::names::Name;
use crate::ir::{EnumId, Expr, Property, PropertyId, SetId, Type, Var};
use crate::model::{Form, Model, Text, TypedValue, Value};

/// The longest text that can be a value, in bytes.
pub const LONGEST_VALUE: usize = 250;

/// A property's owners and their starting values, and every value that was written for it.
#[derive(Default)]
struct Owned<'m> {
    owners: IndexMap<ObjectId, &'m Value>,
    written: Vec<&'m Value>,
}

impl Checker<'_> {
    pub(super) fn declare_vars(&mut self, model: &Model, things: &[FullThing]) {
        for name in ["#turns", "#score", "#random"] {
            self.add_var(name.to_owned(), Type::Number, Expr::Const(0));
        }
        for (id, value) in &model.vars {
            let kind = self.type_of(value);
            let start = self.starting_value(value, kind);
            let var = self.add_var(id.value.clone(), kind, start);
            self.world.vars[var.index()].written = Some(id.clone());
            self.declare(id, Name::Var(var));
        }
        for (id, timer) in &model.timers {
            let var = self.add_var(
                format!("{id}#timer"),
                Type::Number,
                Expr::Const(timer.start.map_or(0, |turns| turns.max(1).into())),
            );
            self.declare(id, Name::Timer(var));
            if self.starter(var).is_some() {
                self.add_var(format!("{id}#starter"), Type::Object, Expr::Const(0));
            }
        }
        self.declare_properties(model, things);
    }

    /// In a shared world, a timer waits for the player who started it. This variable says who.
    pub(super) fn starter(&self, timer: VarId) -> Option<VarId> {
        (self.world.seats > 0).then_some(VarId(timer.0 + 1))
    }

    fn declare_properties(&mut self, model: &Model, things: &[FullThing]) {
        let mut all = IndexMap::<&Text, Owned>::new();
        // A kind with no members still declares its properties, for the rules that come with it.
        let mut tables: Vec<_> = model.kinds.iter().map(|kind| (vec![], &kind.1.vars)).collect();
        for (id, region) in &model.regions {
            if let Some(Name::Region(set)) = self.name(id) {
                tables.push((self.world.sets[set.0].clone(), &region.vars));
            }
        }
        tables.extend(
            (ObjectId::FIRST_ROOM.0..)
                .zip(&model.rooms)
                .map(|(room, keys)| (vec![ObjectId(room)], &keys.1.vars)),
        );
        tables.extend(things.iter().map(|thing| (vec![thing.object], &thing.keys.vars)));
        for (owners, table) in &tables {
            for (name, value) in table.iter() {
                let owned = all.entry(name).or_default();
                owned.written.push(value);
                owned.owners.extend(owners.iter().map(|&owner| (owner, value)));
            }
        }
        for (name, mut owned) in all {
            self.is_id(name);
            // A bare text may be a word of an enum or an id, so another form decides if there is one.
            let telling = owned.written.iter().find(|value| !matches!(value.value, Form::Text(_)));
            let kind = self.type_of(telling.unwrap_or(&owned.written[0]));
            owned.owners.sort_keys();
            let first = VarId(self.world.vars.len() as u32);
            for (owner, value) in &owned.owners {
                let start = self.starting_value(value, kind);
                self.add_var(
                    format!("{}.{name}", self.world.objects[owner.index()].id),
                    kind,
                    start,
                );
            }
            self.world.properties.push(Property {
                written: Some(name.clone()),
                owners: owned.owners.into_keys().collect(),
                first,
            });
            self.properties
                .insert(name.value.clone(), (PropertyId(self.world.properties.len() - 1), kind));
        }
    }

    fn add_var(&mut self, name: String, kind: Type, start: Expr) -> VarId {
        self.world.vars.push(Var { written: None, name, kind, start });
        VarId(self.world.vars.len() as u32 - 1)
    }

    /// A name for a hidden variable that stays the same when other parts of the world change.
    fn hidden_name(&mut self, key: &str, purpose: &str) -> String {
        let key = format!("{}#{purpose}", &key[..key.floor_char_boundary(160)]);
        let seen = self.hidden_keys.entry(key.clone()).or_default();
        *seen += 1;
        if *seen == 1 { key } else { format!("{key}{seen}") }
    }

    pub(super) fn hidden_var(&mut self, key: &str, purpose: &str, kind: Type) -> VarId {
        let name = self.hidden_name(key, purpose);
        self.add_var(name, kind, Expr::Const(0))
    }

    /// A hidden flag for each member of a kind.
    pub(super) fn hidden_property(&mut self, key: &str, purpose: &str, set: SetId) -> PropertyId {
        let (name, owners) = (self.hidden_name(key, purpose), self.world.sets[set.0].clone());
        let first = VarId(self.world.vars.len() as u32);
        for owner in &owners {
            self.add_var(
                format!("{}.{name}", self.world.objects[owner.index()].id),
                Type::Bool,
                Expr::FALSE,
            );
        }
        self.world.properties.push(Property { written: None, owners, first });
        PropertyId(self.world.properties.len() - 1)
    }

    fn type_of(&mut self, value: &Value) -> Type {
        match &value.value {
            Form::Bool(_) => Type::Bool,
            Form::Number(_) => Type::Number,
            Form::Text(_) => Type::Text,
            Form::Table(TypedValue {
                one_of: Some(words),
                thing: None,
                room: None,
                direction: None,
            }) if !words.is_empty() => {
                let words: Vec<_> = words
                    .iter()
                    .filter(|word| self.is_id(word))
                    .map(|word| word.value.clone())
                    .collect();
                let enums = &mut self.world.enums;
                Type::Enum(EnumId(enums.iter().position(|known| *known == words).unwrap_or_else(
                    || {
                        enums.push(words);
                        enums.len() - 1
                    },
                )))
            }
            Form::Table(TypedValue { one_of: None, thing, room, direction: None })
                if thing.is_some() != room.is_some() =>
            {
                Type::Object
            }
            Form::Table(TypedValue {
                one_of: None,
                thing: None,
                room: None,
                direction: Some(_),
            }) => Type::Direction,
            _ => {
                self.error(value.span, "this cannot be a variable's value").help(
                    "use true, false, a number, a text, `{ one_of = [\"a\", \"b\"] }`, `{ thing = \"none\" }`, `{ room = … }` or `{ direction = … }`",
                );
                Type::Unknown
            }
        }
    }

    fn starting_value(&mut self, value: &Value, kind: Type) -> Expr {
        let own = self.type_of(value);
        let word = match &value.value {
            _ if own == Type::Unknown || kind == Type::Unknown => return Expr::Nothing,
            Form::Text(word) if !matches!(kind, Type::Bool | Type::Number) => {
                value.with(word.clone())
            }
            Form::Bool(truth) if own == kind => return Expr::Const((*truth).into()),
            Form::Number(number) if own == kind => {
                let fitted = i32::try_from(*number);
                if fitted.is_err() {
                    self.error(
                        value.span,
                        format!("numbers run from {} to {}", i32::MIN, i32::MAX),
                    );
                }
                return Expr::Const(fitted.unwrap_or(0));
            }
            Form::Table(TypedValue { one_of, thing, room, direction }) if own == kind => {
                let mut words = one_of.iter().flatten().chain(thing).chain(room).chain(direction);
                words.next().cloned().unwrap_or_default()
            }
            _ => {
                let (own, kind) = (self.type_name(own), self.type_name(kind));
                self.error(
                    value.span,
                    format!("this is {own}, but elsewhere the property is {kind}"),
                );
                return Expr::Nothing;
            }
        };
        match kind {
            Type::Object | Type::Direction if word.value == "none" => Expr::Const(0),
            Type::Object => Expr::object(
                self.object_where(&word, "room or thing", |_| true).unwrap_or_default(),
            ),
            Type::Direction => Expr::Const(self.direction(&word).unwrap_or_default().0.into()),
            Type::Enum(id) if !self.world.enums[id.0].contains(&word) => {
                self.diagnostics.unknown(word.span, "choice", &word, &self.world.enums[id.0]);
                Expr::Nothing
            }
            Type::Enum(_) => Expr::Literal(word.value),
            _ => self.text_value(&word),
        }
    }

    pub(super) fn text_value(&mut self, text: &Text) -> Expr {
        if text.len() > LONGEST_VALUE
            || text.replace("{{", "").contains('{')
            || text.contains(char::is_control)
        {
            self.error(text.span, format!("a text that is a value is one plain line of up to {LONGEST_VALUE} bytes, with no `{{…}}`"));
        }
        let plain = text.replace("{{", "{").replace("}}", "}");
        self.world.texts.push(plain.clone());
        Expr::Literal(plain)
    }

    pub(super) fn type_name(&self, kind: Type) -> String {
        let name = match kind {
            Type::Unit => "a statement",
            Type::Bool => "true or false",
            Type::Number => "a number",
            Type::Object => "a room or thing",
            Type::Direction => "a direction",
            Type::None => "`none`",
            Type::Typed => "typed text",
            Type::Text => "a text",
            Type::Enum(id) => return format!("one of {}", self.world.enums[id.0].join(", ")),
            Type::Unknown => "unknown",
        };
        name.to_owned()
    }
}
