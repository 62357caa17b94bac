//! A JSON Schema for world files, from the types that read them.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::json;

use crate::model::*;

/// A Talekiln world, or a part of one.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[allow(dead_code)] // The reader takes a file a table at a time, and so has no type for it.
struct WorldFile {
    game: Option<At<Game>>,
    player: Option<At<Thing>>,
    vars: Option<Table<Value>>,
    room: Option<Table<Room>>,
    region: Option<Table<Region>>,
    thing: Option<Table<Thing>>,
    kind: Option<Table<Thing>>,
    verb: Option<Table<Verb>>,
    rule: Option<Vec<At<Rule>>>,
    timer: Option<Table<Timer>>,
    scene: Option<Table<Scene>>,
    choice: Option<Vec<At<Choice>>>,
    define: Option<Table<Define>>,
    native: Option<Table<Native>>,
    messages: Option<Table<Text>>,
    words: Option<Table<Vec<Text>>>,
}

/// Gives completion and help in TOML editors.
pub fn schema() -> String {
    let mut schema =
        SchemaSettings::draft07().into_generator().into_root_schema_for::<WorldFile>().to_value();
    let traits = crate::check::TRAITS.map(|known| known.0);
    for (place, key, choices) in [
        ("Thing/properties/is/items", "enum", json!(traits[..])),
        (
            "Game/properties/use/items",
            "enum",
            json!(crate::read::RULE_SETS.iter().map(|set| set.0).collect::<Vec<_>>()),
        ),
        ("Game/properties/allow/items", "enum", json!(crate::lint::LINTS)),
    ] {
        schema.pointer_mut(&format!("/definitions/{place}")).expect("a key of the model")[key] =
            choices;
    }
    let exits =
        schema.pointer_mut("/definitions/Room/properties/exits").expect("a key of the model");
    let exit = std::mem::replace(&mut exits["additionalProperties"], false.into());
    exits["properties"] = DIRECTIONS.iter().map(|&direction| (direction, exit.clone())).collect();
    drop_nulls(&mut schema);
    format!("{schema:#}\n")
}

/// TOML has no null, and an editor would offer it.
fn drop_nulls(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Array(list) => {
            list.retain(|item| item != "null" && *item != json!({ "type": "null" }));
            list.iter_mut().for_each(drop_nulls);
        }
        serde_json::Value::Object(keys) => {
            keys.retain(|key, value| key != "default" || !value.is_null());
            keys.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

macro_rules! inline {
    ($([$($parameter:ident)?] $type:ty => |$generator:ident| $schema:expr;)*) => {$(
        impl<$($parameter: JsonSchema)?> JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

inline! {
    [T] At<T> => |generator| generator.subschema_for::<T>();
    [] Texts => |_generator| json_schema!({ "type": ["string", "array"], "items": { "type": "string" } });
    [T] Form<T> => |generator| json_schema!({ "anyOf": [{ "type": ["string", "boolean", "integer"] }, generator.subschema_for::<T>()] });
}
