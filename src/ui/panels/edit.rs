//! The drawing tools, and what can be done with a selection.

use egui::{Button, Ui};

use crate::life::Orientation;
use crate::ui::Actions;
use crate::ui::widgets::{choice, hint, section};
use crate::viewer::{EditAction, Tool, Viewer, WorldAction};

const TOOLS: [(Tool, &str, &str); 5] = [
    (Tool::Pan, "Pan", "Drag to move the view, and rest the pointer on an object to name it."),
    (Tool::Draw, "Draw", "Drag to draw. The right button erases, and the middle one pans."),
    (Tool::Erase, "Erase", "Drag to erase. The right button pans."),
    (Tool::Select, "Select", "Drag out a rectangle. The right button pans."),
    (Tool::Stamp, "Stamp", "Click to put the pattern down. T turns it, V flips it, and Esc puts it away."),
];

const IN_SPACE: &str =
    "You draw in the layer under the cutting plane, which PageUp and PageDown move. The middle button turns the view.";

pub fn show(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    let (editor, is_cubic) = (&viewer.editor, viewer.setup().rule.is_cubic());
    ui.heading("Edit");
    ui.horizontal_wrapped(|ui| {
        let offered = if is_cubic { 3 } else { 4 + usize::from(editor.stamp.is_some()) };
        for (tool, name, _) in TOOLS.into_iter().take(offered) {
            actions.on(choice(ui, editor.tool == tool, name), EditAction::SetTool(tool));
        }
    });
    hint(ui, if is_cubic { IN_SPACE } else { TOOLS[editor.tool as usize].2 });
    let (mut brush, highest) = (editor.brush, (viewer.setup().rule.states() - 1) as u8);
    if let Some(automaton) = viewer.setup().rule.automaton() {
        super::palette::show(ui, automaton, brush, viewer.theme, actions);
    } else if highest > 1 && ui.add(egui::Slider::new(&mut brush, 1..=highest).text("state to draw")).changed() {
        actions.push(EditAction::SetBrush(brush));
    }
    ui.horizontal(|ui| {
        actions.on(ui.add_enabled(viewer.document().can_undo, Button::new("Undo")), WorldAction::Undo);
        actions.on(ui.add_enabled(viewer.document().can_redo, Button::new("Redo")), WorldAction::Redo);
    });
    if !is_cubic {
        selection_buttons(ui, viewer, actions);
    }
}

fn selection_buttons(ui: &mut Ui, viewer: &Viewer, actions: &mut Actions) {
    let editor = &viewer.editor;
    section(
        ui,
        &editor.selection.map_or("Selection".into(), |area| format!("Selection, {}×{}", area.width, area.height)),
    );
    ui.horizontal_wrapped(|ui| {
        actions.on(ui.button("Select all"), EditAction::SelectAll);
        let needing_selection = [
            ("Copy", EditAction::Copy),
            ("Cut", EditAction::Cut),
            ("Clear", EditAction::Clear),
            ("Fill with soup", EditAction::FillWithSoup),
        ];
        for (name, action) in needing_selection {
            actions.on(ui.add_enabled(editor.selection.is_some(), Button::new(name)), action);
        }
    });
    ui.horizontal_wrapped(|ui| {
        let can_turn = editor.selection.is_some() || editor.tool == Tool::Stamp;
        for (name, turn) in [
            ("Rotate", Orientation::CLOCKWISE),
            ("Flip across", Orientation::FLIP_ACROSS),
            ("Flip down", Orientation::FLIP_DOWN),
        ] {
            actions.on(ui.add_enabled(can_turn, Button::new(name)), EditAction::Turn(turn));
        }
    });
    hint(ui, format!("A fill has the density of the Soup panel, {}.", viewer.soup_like_this().density));
    hint(ui, "Ctrl+V gives a stamp. With no tool in hand, text from elsewhere opens as a new world instead.");
}
