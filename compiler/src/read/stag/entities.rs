//! What a DOT graph means as a STAG world: locations, what is in them, and paths.

use super::dot::{Graph, Statement};
use crate::diagnostics::Diagnostics;
use crate::model::Text;

const MOST_PATHS: usize = 500_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Location,
    Artefact,
    Furniture,
    Character,
}

const KINDS: [(&str, Kind); 4] = [
    ("artefacts", Kind::Artefact),
    ("artifacts", Kind::Artefact),
    ("furniture", Kind::Furniture),
    ("characters", Kind::Character),
];

pub struct Entity {
    pub name: Text,
    pub description: Option<Text>,
    pub kind: Kind,
    /// The index of the location that it starts in, or is.
    pub location: usize,
}

#[derive(Default)]
pub struct Entities {
    pub list: Vec<Entity>,
    pub paths: Vec<[Text; 2]>,
}

impl Entities {
    pub fn read(graph: &Graph, diagnostics: &mut Diagnostics) -> Self {
        let (mut entities, errors) = (Self::default(), diagnostics.errors());
        for statement in &graph.statements {
            match statement {
                Statement::Subgraph(part) if part.name.eq_ignore_ascii_case("locations") => {
                    entities.locations(part, diagnostics)
                }
                Statement::Subgraph(part) if part.name.eq_ignore_ascii_case("paths") => {
                    entities.paths(&part.statements, diagnostics)
                }
                Statement::Subgraph(part) => {
                    _ = diagnostics
                        .unknown(part.name.span, "subgraph", &part.name, ["locations", "paths"])
                        .or_help("the subgraphs here are `locations` and `paths`")
                }
                other => entities.stray(other, "a location's cluster", diagnostics),
            }
        }
        if entities.list.is_empty() && diagnostics.errors() == errors {
            diagnostics
                .error(graph.name.span, "the game has no location")
                .help("put a subgraph for each inside `subgraph locations`");
        }
        entities
    }

    /// A path means the same wherever it is written, but a node does not.
    fn stray(&mut self, statement: &Statement, home: &str, diagnostics: &mut Diagnostics) {
        let name = match statement {
            Statement::Nodes(names, _) => &names[0],
            Statement::Subgraph(graph) => &graph.name,
            _ => return self.paths(std::slice::from_ref(statement), diagnostics),
        };
        diagnostics.error(name.span, format!("this belongs in {home}"));
    }

    fn paths(&mut self, statements: &[Statement], diagnostics: &mut Diagnostics) {
        for statement in statements {
            match statement {
                Statement::Subgraph(inner) => self.paths(&inner.statements, diagnostics),
                Statement::Edges(groups) => {
                    for [sources, targets] in groups.array_windows() {
                        if self.paths.len() + sources.len() * targets.len() > MOST_PATHS {
                            diagnostics.error(
                                sources[0].span,
                                format!("a game can have at most {MOST_PATHS} paths"),
                            );
                            return;
                        }
                        for source in sources {
                            self.paths.extend(
                                targets.iter().map(|target| [source.clone(), target.clone()]),
                            );
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn locations(&mut self, graph: &Graph, diagnostics: &mut Diagnostics) {
        for statement in &graph.statements {
            match statement {
                Statement::Subgraph(cluster) => self.cluster(cluster, diagnostics),
                other => self.stray(other, "a subgraph of its own, as a location", diagnostics),
            }
        }
    }

    fn cluster(&mut self, cluster: &Graph, diagnostics: &mut Diagnostics) {
        let location = self.list.len();
        let mut nodes = cluster
            .statements
            .iter()
            .filter_map(|node| entities(node, Kind::Location, location))
            .flatten();
        let Some(first) = nodes.next() else {
            diagnostics
                .error(cluster.name.span, "this location has no node to name it")
                .help("add one, as in `cabin [description = \"A log cabin\"];`");
            return;
        };
        for extra in nodes {
            diagnostics
                .error(extra.name.span, "a location has only one node of its own")
                .also(first.name.span, "the first")
                .help("put this in `artefacts`, `furniture` or `characters`");
        }
        self.list.push(first);
        for statement in &cluster.statements {
            let Statement::Subgraph(group) = statement else {
                self.paths(std::slice::from_ref(statement), diagnostics);
                continue;
            };
            let Some(&(_, kind)) =
                KINDS.iter().find(|kind| group.name.eq_ignore_ascii_case(kind.0))
            else {
                diagnostics
                    .unknown(
                        group.name.span,
                        "kind of entity",
                        &group.name,
                        ["artefacts", "furniture", "characters"],
                    )
                    .or_help("the kinds are `artefacts`, `furniture` and `characters`");
                continue;
            };
            for statement in &group.statements {
                match entities(statement, kind, location) {
                    Some(entities) => self.list.extend(entities),
                    None => self.stray(
                        statement,
                        "a location's cluster: is a `}` missing before it?",
                        diagnostics,
                    ),
                }
            }
        }
    }
}

fn entities(
    nodes: &Statement,
    kind: Kind,
    location: usize,
) -> Option<impl Iterator<Item = Entity>> {
    let Statement::Nodes(names, description) = nodes else { return None };
    Some(names.iter().map(move |name| Entity {
        name: name.clone(),
        description: description.clone(),
        kind,
        location,
    }))
}
