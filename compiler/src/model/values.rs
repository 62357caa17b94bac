//! Values that remember where they were written, or that can be written in several forms.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::sources::Span;

/// A value and its place. The place takes no part in comparisons.
#[derive(Clone, Debug, Default)]
pub struct At<T> {
    pub value: T,
    pub span: Span,
}

pub type Text = At<String>;

/// One text, or a list of them.
#[derive(Clone, Debug, Default)]
pub struct Texts(pub Vec<Text>);

/// Any TOML value that a key with several forms might be given.
#[derive(Clone, Debug)]
pub enum Form<T> {
    Bool(bool),
    Number(i64),
    Text(String),
    List(Vec<Text>),
    Table(T),
}

impl<T> At<T> {
    /// Another value in the same place.
    pub fn with<U>(&self, value: U) -> At<U> {
        At { value, span: self.span }
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl Deref for Texts {
    type Target = [Text];

    fn deref(&self) -> &[Text] {
        &self.0
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl std::borrow::Borrow<str> for Text {
    fn borrow(&self) -> &str {
        &self.value
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.value
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.value)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = toml::Spanned::<T>::deserialize(deserializer)?;
        Ok(Self { span: spanned.span().into(), value: spanned.into_inner() })
    }
}

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let At { value, span } = At::<Form<de::IgnoredAny>>::deserialize(deserializer)?;
        match value {
            Form::Text(value) => Ok(Self(vec![At { value, span }])),
            Form::List(list) => Ok(Self(list)),
            _ => Err(de::Error::custom("expected a text in quotes, or a list of them")),
        }
    }
}

// Not `#[serde(untagged)]`, which would lose the places of everything inside.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Form<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FormVisitor(PhantomData))
    }
}

struct FormVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for FormVisitor<T> {
    type Value = Form<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("true, false, a whole number, a text or a table")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Form<T>, E> {
        Ok(Form::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Form<T>, E> {
        Ok(Form::Number(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Form<T>, E> {
        Ok(Form::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Form<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Form::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Form<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(Form::Table)
    }
}
