//! What the speaker's window shows until it is known that only the speaker sees it. The room may be looking.

use egui::{Align, Button, Layout, RichText, Ui, vec2};

use super::style::{apply_style, colour};
use super::{Actions, keys};
use crate::view::Theme;
use crate::viewer::{Request, Viewer};

/// The size of the question with its buttons, in points.
const WIDTH: f32 = 460.0;
const HEIGHT: f32 = 230.0;

/// `can_swap` is whether the stage has another screen than this window.
pub fn ask_whose_screen(ui: &mut Ui, viewer: &Viewer, can_swap: bool, actions: &mut Actions) {
    let theme = Theme::house();
    apply_style(ui.ctx(), theme);
    keys::handle(ui.ctx(), viewer, actions);
    let window = ui.ctx().content_rect();
    ui.painter().rect_filled(window, 0.0, colour(theme.background));

    let area = egui::Rect::from_center_size(window.center(), vec2(WIDTH, HEIGHT)).intersect(window);
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center)));
    ui.label(RichText::new("Is this the speaker's screen?").size(30.0).strong());
    ui.add_space(4.0);
    ui.label(RichText::new("The notes stay hidden until you say so.").size(17.0).weak());
    ui.add_space(22.0);
    let refusal = if can_swap {
        ("No, swap the screens (X)", Request::SwapScreens)
    } else {
        ("No, close this window (W)", Request::ToggleSpeakerWindow)
    };
    for (text, request) in [("Yes, show my notes here (M)", Request::ShowNotesHere), refusal] {
        let button = Button::new(RichText::new(text).size(18.0)).selected(request == Request::ShowNotesHere);
        actions.on(ui.add_sized([area.width().min(320.0), 44.0], button), request);
        ui.add_space(4.0);
    }
}
