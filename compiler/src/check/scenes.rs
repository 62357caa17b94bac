//! Scenes and their choices, whether they were written in TOML or as a state machine.

use indexmap::IndexSet;
use talekiln_engine::Style;
use talekiln_engine::tables::{InputForm, Op, Service};

use super::Checker;
use super::names::Name;
use super::script::{Context, SlotName};
use super::vars::LONGEST_VALUE;
use crate::english;
use crate::ir::{self, Expr, Script, Sign, Type};
use crate::model::{At, Choice, LONGEST_DELAY, Model, Scene, Screens, Text};

const MOST_SCENES: usize = 65_000;

impl Checker<'_> {
    pub(super) fn declare_scenes(&mut self, scenes: &[(Text, Scene)]) {
        if let Some((extra, _)) = scenes.get(MOST_SCENES) {
            self.error(extra.span, format!("a world can have at most {MOST_SCENES} scenes"));
        }
        for (index, (id, scene)) in scenes.iter().enumerate() {
            // A state's name has a `/` in it, so it is no id and cannot clash with one.
            if scene.screens.is_some() {
                self.forbid_controls(id);
                self.names.insert(id.value.clone(), id.with(Name::Scene(index)));
            } else {
                self.declare(id, Name::Scene(index));
            }
        }
    }

    pub(super) fn scene(&mut self, id: &Text) -> Option<usize> {
        self.resolve(
            id,
            "scene",
            |_, name| if let Name::Scene(scene) = name { Some(scene) } else { None },
        )
    }

    /// Starts a scene or, with none, goes back to the world.
    pub(super) fn goto(&mut self, scene: Option<&Text>) -> Expr {
        let number = scene.and_then(|scene| self.scene(scene)).map_or(0, |index| index as i32 + 1);
        Expr::Service(Service::Goto, vec![Expr::Const(number)])
    }

    pub(super) fn check_scenes(&mut self, model: &Model) {
        for (id, scene) in &model.scenes {
            let context = Context::of_rule(format!("scene {id}"), vec![], false);
            let text = self.said(&scene.text, scene.screens, &context);
            let then = if scene.waits {
                Expr::Nothing
            } else {
                self.consequence([&scene.say, &scene.goto, &scene.body], scene.screens, &context)
            };
            if scene.delay > Some(LONGEST_DELAY) {
                self.error(
                    id.span,
                    format!("a `delay` can be at most {LONGEST_DELAY} milliseconds"),
                );
            }
            self.world.scenes.push(ir::Scene {
                id: id.value.clone(),
                text: Script { expr: text, span: id.span },
                choices: vec![],
                then: Script { expr: then, span: id.span },
                delay: scene.delay.unwrap_or(0),
                has_parameters: scene.screens == Some(Screens::WithParameters),
            });
        }
        for choice in &model.choices {
            let scene = self
                .required(&choice.scene, "scene", choice.span)
                .and_then(|scene| self.scene(scene));
            let screens = scene.and_then(|scene| model.scenes[scene].1.screens);
            let ways = self.choice(choice, screens);
            scene
                .into_iter()
                .for_each(|scene| self.world.scenes[scene].choices.extend_from_slice(&ways));
        }
    }

    /// A machine's text is printed exactly as it stands.
    fn said(&mut self, text: &Option<Text>, screens: Option<Screens>, context: &Context) -> Expr {
        let style = |style: Style| Expr::Op(Op::Style, style as u32, vec![]);
        match text {
            Some(text) if text.is_empty() => Expr::Nothing,
            Some(text) if screens.is_some() => Expr::Seq(vec![
                style(Style::Verbatim),
                self.marked(Sign::Text, text.span, Expr::Print(format!("{text}\n"))),
                style(Style::Plain),
            ]),
            _ => self.optional_text(text, context.clone()).map(Expr::line).expr,
        }
    }

    /// `goto` comes before `do`, which may then send the player elsewhere.
    fn consequence(
        &mut self,
        [say, goto, body]: [&Option<Text>; 3],
        screens: Option<Screens>,
        context: &Context,
    ) -> Expr {
        let clear = (screens == Some(Screens::Cleared) && goto.is_some())
            .then(|| Expr::Service(Service::Clear, vec![]));
        let steps = [self.said(say, screens, context), self.goto(goto.as_ref())];
        let body = body.as_ref().map(|body| self.statements(body, context.clone()).expr);
        Expr::Seq(clear.into_iter().chain(steps).chain(body).collect())
    }

    /// One entry for each way of making the choice.
    fn choice(&mut self, choice: &At<Choice>, screens: Option<Screens>) -> Vec<ir::Choice> {
        let Some(name) = choice.id.as_ref().or(choice.input.first()).or(choice.label.as_ref())
        else {
            self.diagnostics.lack(choice.span, "a choice needs a `label`, an `input` or both");
            return vec![];
        };
        let rest = SlotName { letter: 'T', index: 0, kind: Type::Typed, set: None };
        let scene = choice.scene.as_deref().cloned().unwrap_or_default();
        let context = Context::of_rule(format!("choice {scene} {name}"), vec![rest], false);
        let before_typing = Context::of_rule(format!("label {scene} {name}"), vec![], false);
        let (done, mark) =
            if choice.once { self.once(&context, "once") } else { (Expr::FALSE, Expr::Nothing) };
        let when = choice
            .when
            .as_ref()
            .map_or(Expr::TRUE, |when| self.condition(when, before_typing.clone()).expr);
        if self.rolls_dice(&when) {
            self.error(
                choice.when.as_ref().map_or(choice.span, |when| when.span),
                "a choice cannot depend on chance, or its number would change before it is typed",
            )
            .help("set a variable by chance, and test that");
        }
        let body = Expr::Seq(vec![
            mark,
            self.consequence([&choice.say, &choice.goto, &choice.body], screens, &context),
        ]);
        let body = self.marked(Sign::Ran, choice.span, body);
        let script = |expr| Script { expr, span: choice.span };
        let label = script(self.said(&choice.label, None, &before_typing));
        let numbered = ir::Choice {
            form: InputForm::Label,
            input: words_in(&label.expr),
            label,
            when: script(done.negated().and(when)),
            body: script(body),
        };
        let typed = choice.input.iter().map(|written| {
            self.forbid_controls(written);
            let input = english::single_spaced(written);
            if input.len() > LONGEST_VALUE {
                self.error(
                    written.span,
                    format!("a player can type at most {LONGEST_VALUE} bytes"),
                );
            }
            let (form, input) = match input.strip_suffix('*') {
                None => (InputForm::Whole, input.as_str()),
                Some(command)
                    if screens == Some(Screens::WithParameters) && !command.is_empty() =>
                {
                    (InputForm::Command, command.trim_end())
                }
                Some(prefix) => (InputForm::Prefix, prefix),
            };
            ir::Choice {
                label: Script::default(),
                form,
                input: input.to_owned(),
                ..numbered.clone()
            }
        });
        typed.chain(choice.label.as_ref().map(|_| numbered.clone())).collect()
    }

    pub(super) fn rolls_dice(&self, expr: &Expr) -> bool {
        self.world.depends_on(expr, |expr| matches!(expr, Expr::Service(Service::Random, _)))
    }
}

/// The words that a label may print, in lower case.
fn words_in(label: &Expr) -> String {
    let mut words = IndexSet::new();
    label.any(&mut |part| {
        if let Expr::Print(text) = part {
            words.extend(english::words(text).filter(|word| word.contains(char::is_alphanumeric)));
        }
        false
    });
    Vec::from_iter(words).join(" ")
}
