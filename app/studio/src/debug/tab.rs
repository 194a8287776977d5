//! The inspector's Debug tab, which has a switch and the details for each debug view.

use egui::{Align, Button, CursorIcon, DragValue, Label, Layout, ProgressBar, RichText, Sense, Ui, vec2};
use shadepad_engine::render::Channel;
use shadepad_sketch::plan::{Plan, is_user_defined};
use shaderc_core::Location;
use shaderc_core::inspect::{Hit, Question, Site};

use super::debug_image::{COMPONENTS, DebugImage, MEASURES};
use super::debugger::{Debugger, Following};
use super::origin_search::Outcome;
use super::trace_result::{TraceResult, exact};
use crate::command::debug::Action;
use crate::command::{Command, Status, editor};
use crate::theme;
use crate::viewport::MARKS;
use crate::widgets::{brief_place, choice, choices, counted, named, note, range_fields, row, swatch};

const MAX_LOOPS: usize = 20;

pub(crate) fn show(ui: &mut Ui, debugger: &mut Debugger, plan: &Plan, commands: &mut Vec<Command>) {
    let Some((pass, _)) = &debugger.pass else {
        ui.label(note("Only fragment shaders can be inspected, and this sketch has none."));
        return;
    };
    if plan.passes().len() > 1 {
        ui.label(note(if debugger.is_on() {
            format!("About the pass {pass}. For another, open its tab in the editor, or choose it under Passes.")
        } else {
            "A tool starts on the pass that is chosen under Passes, or else on that of the editor's tab.".into()
        }));
    }
    let help = "Click a pixel, and the editor shows what each line gives there.";
    if tool(ui, debugger, Action::ToggleProbe, help, commands) {
        pixel(ui, debugger);
        match &debugger.probe {
            Some(probe) => probe_notes(ui, probe),
            None => _ = ui.label(note(debugger.waiting())),
        }
    }
    ui.separator();
    let help = "Finds each NaN and infinity, and the operation that made it.";
    if tool(ui, debugger, Action::ToggleOrigins, help, commands) {
        origins(ui, debugger, commands);
    }
    ui.separator();
    let help = "Shows the work for each pixel, and ranks the loops.";
    if tool(ui, debugger, Action::ToggleCost, help, commands) {
        let waiting = debugger.waiting();
        if let Some(debug_image) = &mut debugger.debug_image {
            cost(ui, debug_image, waiting, commands);
        }
    }
    ui.separator();
    let shows_value = debugger.shows_value();
    match &mut debugger.debug_image {
        Some(debug_image) if shows_value => value(ui, debug_image, plan, commands),
        _ => {
            ui.label("Show a value");
            ui.label(note("Right-click a variable or a selected expression in the editor, to see it as an image."));
        }
    }
}

/// Shows a debug view's switch, and while it is off, what it is for. Says whether it is on.
fn tool(ui: &mut Ui, debugger: &Debugger, action: Action, help: &str, commands: &mut Vec<Command>) -> bool {
    let (is_on, command) = (debugger.status(&action) == Status::Checked, Command::Debug(action));
    let Some(entry) = command.entry() else { return false };
    let keys = if is_on { String::new() } else { entry.shortcut_text(ui.ctx()).unwrap_or_default() };
    let button = Button::new(&entry.label).selected(is_on).shortcut_text(keys);
    if named(ui.add(button.min_size(vec2(ui.available_width(), 0.0))), &entry.label).clicked() {
        commands.push(command);
    }
    if !is_on {
        ui.label(note(help));
    }
    is_on
}

fn pixel(ui: &mut Ui, debugger: &mut Debugger) {
    let (Some(mut pixel), Some((_, size))) = (debugger.pixel(), debugger.pass.clone()) else { return };
    row(ui, "Pixel", |ui, _| {
        let width = (ui.available_width() - theme::GAP) / 2.0;
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            let field =
                DragValue::new(&mut pixel[axis]).range(0..=size[axis] - 1).speed(0.25).prefix(format!("{name} "));
            if named(ui.add_sized(vec2(width, theme::ROW_HEIGHT), field), &format!("Pixel's {name}")).changed() {
                debugger.set_pixel(pixel);
            }
        }
    });
}

fn probe_notes(ui: &mut Ui, probe: &TraceResult) {
    if !probe.trace.is_covered {
        ui.label(note("This pass draws nothing at that pixel."));
    } else if probe.trace.is_cut_short {
        let text = "The probe was cut short: some lines ran more often than it can record.";
        ui.label(note(text).color(theme::WARNING));
    } else {
        ui.label(note("Click or drag on the image to choose another."));
    }
}

fn origins(ui: &mut Ui, debugger: &mut Debugger, commands: &mut Vec<Command>) {
    match &debugger.following {
        Following::Off => {}
        Following::Asked { .. } | Following::Searching(_) => {
            ui.label(note("Rewinding to where it began…"));
            return;
        }
        Following::Ended { outcome: Outcome::Found { moment, pass, .. }, .. } => {
            let text = format!("It began in the pass {pass}, in frame {}, at {:.2} s.", moment.frame, moment.time);
            ui.label(RichText::new(text).color(theme::BRIGHT));
        }
        Following::Ended { outcome: Outcome::NotFound, .. } => {
            ui.label(note("No flat render target holds it. It may come from an image, a cube map or a volume."));
        }
    }
    let Some([nans, infinities, outputs]) =
        debugger.debug_image.as_ref().and_then(|it| Some(it.latest.as_ref()?.counts))
    else {
        ui.label(note(debugger.waiting()));
        return;
    };
    if nans + infinities == 0 {
        ui.label(RichText::new("No NaN or infinity arises in this frame.").color(theme::GOOD));
        return;
    }

    for (name, count) in [("NaN", nans), ("Infinity", infinities), ("In output", outputs)] {
        row(ui, name, |ui, _| _ = ui.monospace(counted(count as usize, "pixel")));
    }
    if !debugger.is_probing {
        pixel(ui, debugger);
    }
    let Some(trace_result) = debugger.debug_image.as_ref().and_then(|debug_image| debug_image.trace_result.as_ref())
    else {
        return;
    };
    if trace_result.trace.hits.is_empty() {
        ui.label(note("Neither arises at this pixel. Click a marked one."));
    }
    for hit in &trace_result.trace.hits {
        let frame = theme::card(theme::LINE).inner_margin(8);
        frame.show(ui, |ui| operation(ui, &trace_result.sites()[hit.site], hit, commands));
    }
}

/// The values of `hit` are the operands and then the result.
fn operation(ui: &mut Ui, site: &Site, hit: &Hit, commands: &mut Vec<Command>) {
    ui.take_available_width();
    ui.spacing_mut().item_spacing.y = 2.0;
    let is_nan = hit.values.last().into_iter().flatten().any(|result| result.numbers().iter().any(|it| it.is_nan()));
    ui.horizontal(|ui| {
        swatch(ui, MARKS[usize::from(!is_nan)].1);
        let text = format!("{} from {}", if is_nan { "NaN" } else { "Infinity" }, site.label);
        ui.add(Label::new(RichText::new(text).color(theme::BRIGHT)).truncate());
    });
    link(ui, &site.location, commands);
    for (variable, value) in site.variables.iter().zip(&hit.values) {
        let text = format!("{} = {}", variable.name, value.as_ref().map_or("…".into(), exact));
        ui.add(Label::new(RichText::new(text).monospace()).wrap());
    }
    let is_read = ["texture", "texelFetch", "imageLoad"].iter().any(|name| site.label.starts_with(name));
    if is_read
        && ui.button("Find where it began").on_hover_text("Rewinds to the pass and the frame that made it").clicked()
    {
        commands.push(Command::Debug(Action::FollowBack { is_nan }));
    }
}

/// Shows a place in the source, which a click opens in the editor.
fn link(ui: &mut Ui, place: &Location, commands: &mut Vec<Command>) {
    let text = RichText::new(format!("{}  {}", brief_place(place), place.source_line.trim())).small();
    if !is_user_defined(&place.file) {
        ui.add(Label::new(text.color(theme::DIM)).truncate());
    } else if ui
        .add(Label::new(text.color(theme::ACCENT)).truncate().sense(Sense::click()))
        .on_hover_cursor(CursorIcon::PointingHand)
        .clicked()
    {
        commands.push(Command::Editor(editor::Action::Show(place.clone())));
    }
}

fn cost(ui: &mut Ui, debug_image: &mut DebugImage, waiting: &str, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| choices(ui, &mut debug_image.channel, MEASURES));
    range(ui, debug_image);
    let Some(trace_result) = &debug_image.trace_result else {
        ui.label(note(waiting));
        return;
    };
    let mut loops: Vec<_> = trace_result.counts().filter(|&(_, iterations)| iterations > 0).collect();
    loops.sort_by_key(|&(site, iterations)| (std::cmp::Reverse(iterations), site.location.line));
    let total: f32 = loops.iter().map(|&(_, iterations)| iterations as f32).sum();
    ui.label(note(if loops.is_empty() {
        "No loop runs in this pass."
    } else {
        "Loops, by their share of all iterations"
    }));
    for (site, iterations) in loops.into_iter().take(MAX_LOOPS) {
        let share = iterations as f32 / total;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 16.0), Layout::right_to_left(Align::Center), |ui| {
                ui.monospace(format!("{:.1}%", 100.0 * share));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| link(ui, &site.location, commands));
            });
            ui.add(ProgressBar::new(share).desired_height(3.0).corner_radius(1));
        });
    }
}

fn value(ui: &mut Ui, debug_image: &mut DebugImage, plan: &Plan, commands: &mut Vec<Command>) {
    let site = debug_image.pass(plan).and_then(|pass| super::trace_result::sites(pass).first());
    let (Some(site), Some(variable), Question::Value { .. }) =
        (site, debug_image.variable(plan), &debug_image.question)
    else {
        ui.label(note("There is no value to show yet."));
        return;
    };
    ui.add(
        Label::new(RichText::new(format!("{} {}", variable.ty, variable.name)).monospace().color(theme::BRIGHT)).wrap(),
    );
    link(ui, &site.location, commands);
    let width = debug_image.width(plan);
    if width > 1 {
        let all = [(Channel::Rgb, "All")].into_iter().chain(COMPONENTS.into_iter().take(width));
        row(ui, "Component", |ui, _| choices(ui, &mut debug_image.channel, all));
    }
    row(ui, "In a loop", |ui, _| {
        for (name, time) in [("Last", None), ("Iteration", debug_image.time.or(Some(0)))] {
            if choice(ui, name, time == debug_image.time).clicked() {
                debug_image.time = time;
            }
        }
        if let Some(time) = &mut debug_image.time {
            named(ui.add(DragValue::new(time).range(0..=u32::MAX - 1).speed(0.1)), "Which iteration, from 0");
        }
    });
    range(ui, debug_image);
}

fn range(ui: &mut Ui, debug_image: &mut DebugImage) {
    row(ui, "Range", |ui, _| {
        if named(choice(ui, "Lock", debug_image.is_locked), "Lock the range").clicked() {
            debug_image.is_locked ^= true;
        }
        debug_image.is_locked |=
            range_fields(ui, &mut debug_image.range, ["Low end of the range", "High end of the range"]);
    });
}
