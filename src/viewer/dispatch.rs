//! Hands each action to the part of the viewer that it concerns.

use super::action::{Action, EditAction, HuntAction, LookAction, Request, Switch, TimeAction, Workspace, WorldAction};
use super::bench::Bench;
use super::director::Director;
use super::rescue::Closing;
use super::state::Viewer;
use super::table::{GameAction, Turn};
use super::tasks::TaskKind;
use super::{files, hunt, solids, talk, worlds};
use crate::document::Move;
use crate::pattern::Source;
use crate::settings::OVERLAY_SCALES;
use crate::simulation::Command;

/// The share of the screen that an arrow key pans.
const PAN: f64 = 0.08;

impl Viewer {
    /// A failure becomes a notice, and leaves the world as it was.
    pub fn apply(&mut self, action: impl Into<Action>) {
        let action = action.into();
        self.viewport.since_action = 0.0;
        let is_input = !matches!(action, Action::Look(LookAction::Point(_) | LookAction::Cover(_)));
        let was_directed = self.director.is_some();
        let ends_opening = self.director.take_if(|director| is_input && !director.is_ambient).is_some();
        // These two ask for nothing more than that.
        let is_spent = ends_opening && matches!(action, Action::Escape | Action::Toggle(Switch::Overlay));
        if ends_opening {
            self.navigator.jump(self.navigator.camera);
        }
        if !is_spent && let Err(error) = self.try_apply(action) {
            self.notices.complain(&error);
        }
        if was_directed && !ends_opening && self.director.is_none() {
            self.navigator.jump(self.navigator.camera);
        }
    }

    fn try_apply(&mut self, action: Action) -> anyhow::Result<()> {
        solids::make_way_for(self, &action)?;
        match action {
            Action::Show(view) => solids::show(self, view)?,
            Action::Time(action) => self.apply_time(action),
            Action::Look(LookAction::Point(pixel)) => {
                self.pointer = pixel;
                self.insight.pointer_moved();
            }
            Action::Look(LookAction::Cover(pixels)) if let Some(stage) = &mut self.stage => {
                stage.rehearsal.iter_mut().for_each(|rehearsal| rehearsal.covered = pixels);
            }
            Action::Look(LookAction::FlyToLiveliest) => self.insight.wants_liveliest = true,
            Action::Look(action) => self.navigator.apply(&action, &self.simulation.frame.document.status),
            Action::World(action) => worlds::apply(self, action)?,
            Action::Edit(EditAction::Paste(text)) if !self.editor.would_stamp(&text) => {
                worlds::apply(self, WorldAction::Open(Source::Text { origin: "the clipboard", text }))?;
            }
            Action::Edit(EditAction::Copy) if self.editor.selection.is_none() && self.chase.is_some() => {
                hunt::apply(self, HuntAction::CopyCells)?;
            }
            Action::Arrow(by) if self.editor.has_something_in_hand() => self.try_apply(EditAction::Nudge(by).into())?,
            Action::Arrow(by) => {
                self.try_apply(LookAction::Nudge([by.x, by.y].map(|way| PAN * way.signum() as f64)).into())?
            }
            Action::Hunt(action) => hunt::apply(self, action)?,
            Action::Favour(rule) => {
                let favourites = &mut self.settings.favourite_rules;
                let was_one = favourites.extract_if(.., |favourite| *favourite == rule).count() > 0;
                favourites.extend((!was_one).then_some(rule));
            }
            Action::Edit(action) => {
                let (density, selection) = (self.soup_like_this().density, self.editor.selection);
                let Self { simulation, navigator, tasks, .. } = self;
                self.editor.apply(action, &mut Bench { simulation, navigator, tasks, density, selection })?;
            }
            Action::File(action) => files::apply(self, action)?,
            Action::Stage(action) => talk::apply(self, action)?,
            Action::Game(action) => self.table.apply(action),
            Action::Visit(workspace) => {
                self.workspace = workspace;
                self.table.stop_thinking();
            }
            Action::Toggle(switch) => self.toggle(switch),
            Action::Panel(panel) => {
                self.panel = (self.panel != Some(panel) || self.hides_overlay).then_some(panel);
                self.hides_overlay = false;
            }
            Action::SetTheme(theme) => {
                self.theme = theme;
                self.settings.theme = theme.name.into();
            }
            Action::NextTheme => self.apply(Action::SetTheme(self.theme.next())),
            Action::SetOverlayScale(scale) => {
                self.settings.overlay_scale = scale.clamp(*OVERLAY_SCALES.start(), *OVERLAY_SCALES.end());
            }
            Action::TakeCensus => {
                self.insight.take_census(self.editor.selection, &mut self.simulation, &mut self.tasks)?
            }
            Action::Escape => self.escape(),
            Action::Window(request) => self.requests.push(request),
        }
        Ok(())
    }

    fn apply_time(&mut self, action: TimeAction) {
        match action {
            TimeAction::ToggleRun if self.is_moving() => self.halt(),
            TimeAction::ToggleRun => self.pace.is_running = true,
            TimeAction::StepForward if self.explainer.is_on && !self.explainer.is_marked => {
                self.halt();
                self.explainer.is_marked = true;
            }
            TimeAction::StepForward => self.travel(Move::By(1)),
            TimeAction::StepBack => self.travel(Move::By(-1)),
            TimeAction::GoTo(generation) => self.travel(Move::To(generation)),
            TimeAction::Restart => match &mut self.stage {
                Some(stage) => stage.enter_again(),
                None => _ = self.simulation.send(Command::Restart),
            },
            TimeAction::Faster => self.pace.faster(self.setup().check_hashlife().is_err()),
            TimeAction::Slower => self.pace.slower(),
            TimeAction::SetSpeed(speed) => self.pace.set_speed(speed),
        }
    }

    fn travel(&mut self, next: Move) {
        self.pace.halt();
        self.explainer.is_marked = false;
        self.simulation.send(Command::Travel(next));
    }

    fn toggle(&mut self, switch: Switch) {
        match switch {
            Switch::Overlay if self.director.take().is_some() => self.hides_overlay = false,
            Switch::Overlay => self.hides_overlay ^= true,
            Switch::Follow if let Some(cell) = self.nameable_cell().filter(|_| !self.navigator.follows) => {
                hunt::follow_pointed(self, cell);
            }
            Switch::Follow => self.navigator.follows ^= true,
            Switch::Hunt => self.settings.hunt ^= true,
            Switch::Activity => self.style.shows_activity ^= true,
            Switch::Glow => {
                self.style.has_glow ^= true;
                self.settings.glow = self.style.has_glow;
            }
            Switch::Trails => {
                self.style.has_trails ^= true;
                self.settings.trails = self.style.has_trails;
            }
            Switch::Explainer => self.explainer.toggle(&mut self.navigator),
            Switch::Minimap => self.settings.minimap ^= true,
            Switch::FlashSafety => {
                self.flash_safety ^= true;
                if self.stage.is_none() {
                    self.settings.flash_safety = self.flash_safety;
                }
            }
            Switch::Ambient => {
                self.navigator.orbiter = Default::default();
                self.director = self.director.is_none().then(Director::touring);
                self.key_hint = if self.director.is_some() { worlds::KEY_HINT_SECONDS / 3.0 } else { 0.0 };
                self.pace.is_running |= self.director.is_some();
            }
        }
    }

    fn escape(&mut self) {
        self.notices.shown.clear();
        self.tasks.cancel(TaskKind::Surprise);
        if self.stage.is_none()
            && self.director.is_none()
            && self.document().busy.as_ref().is_some_and(|busy| busy.can_cancel)
        {
            self.simulation.send(Command::Cancel);
            return;
        }
        let was_closing = std::mem::take(&mut self.files.closing) != Closing::NotAsked;
        let was_asked = self.files.to_replace.take().is_some() || was_closing;
        let was_marked = self.chase.is_some() && self.director.is_none();
        self.apply(HuntAction::Unmark);
        let was_editing = self.editor.put_tools_away() || was_marked;
        let was_in_turn =
            self.workspace == Workspace::Phutball && (self.table.turn != Turn::Open || self.table.shows_rules);
        self.table.apply(GameAction::CancelTurn);
        if let Some(stage) = &mut self.stage {
            stage.confirming = 0.0;
            stage.typed = None;
        } else if !was_asked && !was_editing && !was_in_turn {
            self.director = None;
            self.panel = None;
            self.tasks.cancel(TaskKind::Census);
            self.simulation.send(Command::Cancel);
            self.requests.push(Request::SetFullscreen(false));
        }
    }
}
