//! Draws a card for each pass and texture, with a row for each input, and lets the user drag between the two.

use std::collections::BTreeSet;

use egui::containers::menu::MenuConfig;
use egui::{
    Checkbox, CursorIcon, DragAndDrop, Frame, Label, Margin, Popup, PopupCloseBehavior, Pos2, Rect, Response, RichText,
    Role, Sense, Stroke, TextStyle, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};
use shadepad_engine::player::Player;
use shadepad_engine::render::Texture;
use shadepad_sketch::model::{Format, Schedule, Wiring};
use shadepad_sketch::plan::{LinkedPass, Plan};
use shadepad_sketch::project::{Edit, Sampler};
use shaderc_core::reflect::ViewDimension;

use super::graph::{self, Node, Port};
use super::links::{self, Link};
use super::outline::PassOutline;
use crate::command::Command;
use crate::command::passes::Action;
use crate::texture_ref::TextureRef;
use crate::theme;
use crate::viewport::Viewport;
use crate::widgets::{Card, Icon, icon_button, note, swatch};

const PORT_HEIGHT: f32 = 17.0;
/// Of a pass's time together with its swatch.
const TIME_WIDTH: f32 = 76.0;
const SWATCH_WIDTH: f32 = 16.0;
const DOT_RADIUS: f32 = 3.5;
const BYPASSED_OPACITY: f32 = 0.6;

/// The end of a line that is being dragged, and where it began.
enum Dragged {
    Target(String, Pos2),
    Sampler(Sampler, Pos2),
}

pub(super) struct List<'a> {
    pub player: &'a Player,
    pub plan: &'a Plan,
    pub outline: &'a [PassOutline],
    pub has_manifest: bool,
    /// The passes whose parts are listed.
    pub unfolded: &'a mut BTreeSet<String>,
    pub viewport: &'a mut Viewport,
    pub commands: &'a mut Vec<Command>,
}

/// Where a node's dots are.
struct Dots {
    output: Pos2,
    inputs: Vec<Pos2>,
    is_pointed_at: bool,
}

impl List<'_> {
    pub(super) fn show_graph(&mut self, ui: &mut Ui) {
        let nodes = graph::nodes(self.plan, self.outline, self.unfolded);
        let frame = Frame::new().inner_margin(Margin { left: links::MARGIN as i8, ..Margin::ZERO });
        let output = graph::output(self.plan, &nodes, &self.player.input.controls.timeline);
        let show_all = |ui: &mut Ui| {
            let show = |(index, node): (usize, &Node)| {
                ui.push_id(node.name, |ui| self.node(ui, node, output == Some(index))).inner
            };
            Vec::from_iter(nodes.iter().enumerate().map(show))
        };
        let dots = frame.show(ui, show_all).inner;

        let mut lines = Vec::new();
        for (reader, node) in nodes.iter().enumerate() {
            for (port, &input) in node.ports.iter().zip(&dots[reader].inputs) {
                let timeline = &self.player.input.controls.timeline;
                for writer in port.source.iter().flat_map(|source| graph::writers(&nodes, reader, source, timeline)) {
                    let is_highlighted = dots[reader].is_pointed_at || dots[writer].is_pointed_at;
                    lines.push(Link {
                        ends: [dots[writer].output, input],
                        is_feedback: writer >= reader,
                        is_highlighted,
                    });
                }
            }
        }
        links::paint(ui.painter(), &mut lines);
        if let Some((dragged, pointer)) = DragAndDrop::payload::<Dragged>(ui.ctx()).zip(ui.ctx().pointer_interact_pos())
        {
            let (Dragged::Target(_, start) | Dragged::Sampler(_, start)) = *dragged;
            ui.painter().line_segment([start, pointer], Stroke::new(2.0, theme::ACCENT));
        }
    }

    pub(super) fn show_textures(&mut self, ui: &mut Ui) {
        let textures = graph::textures(self.plan);
        if !textures.is_empty() {
            ui.add_space(theme::GAP);
            ui.label(theme::section("Textures"));
        }
        for (texture_ref, title) in textures {
            ui.push_id(&texture_ref, |ui| self.card(ui, Some(&texture_ref), &title, "", |_| {}));
        }
    }

    /// Shows a row for each input, and then a card for each target that the pass writes. With `is_output`, the
    /// sketch shows this pass's image, as those after it are bypassed.
    fn node(&mut self, ui: &mut Ui, node: &Node, is_output: bool) -> Dots {
        ui.spacing_mut().item_spacing.y = 0.0;
        let top = ui.cursor().top();
        let entry = node.entry.map(|index| (index, &self.outline[index]));
        let is_bypassed = node.is_bypassed;
        if is_bypassed {
            ui.multiply_opacity(BYPASSED_OPACITY);
        }
        let inputs = node.ports.iter().map(|port| self.port(ui, node, port)).collect();

        let targets = node.pass.map_or(&[][..], |(_, pass)| &pass.writes);
        let first = targets.first().map(|name| TextureRef::of_target(self.plan, name));
        let pixels = first.as_ref().and_then(|it| it.resolve(self.player)).map_or([1; 3], Texture::size);
        let runs = |(_, pass): &(usize, &_)| is_run_each_frame(pass) && !is_bypassed;
        let parts = if node.is_folded { &node.parts[..] } else { &[] };
        let time = node.pass.filter(runs).and_then(|(index, _)| self.viewport.pass_time(index, parts));
        let (mut command, count, has_manifest) = (None, self.outline.len(), self.has_manifest);
        let shown = if is_output { Some(TextureRef::Screen) } else { first.filter(|_| !is_bypassed) };
        let card = self.card(ui, shown.as_ref(), node.name, &remark(self.plan, node), |ui| {
            command = match entry {
                Some((index, entry)) => {
                    menu(ui, entry, entry.actions(index, count), [pixels[0], pixels[1]]).map(Command::Passes)
                }
                None if has_manifest => None,
                None => offer_folder(ui, node.name),
            };
            if let Some((_, entry)) = entry {
                command = command.take().or(bypass_box(ui, entry));
            }
            if let Some((time, color)) = time {
                // The pass's name comes first.
                let name = ui.painter().layout_no_wrap(node.name.into(), TextStyle::Body.resolve(ui.style()), color);
                if name.size().x + TIME_WIDTH <= ui.available_width() {
                    ui.label(RichText::new(&time).monospace().small());
                }
                if name.size().x + SWATCH_WIDTH <= ui.available_width() {
                    swatch(ui, color)
                        .on_hover_text(format!("{time} on the GPU. The plot below has it in this colour."));
                }
            }
        });
        self.commands.extend(command);
        let output = self.output(ui, card, targets.first());
        for name in targets.iter().skip(1) {
            let texture_ref = TextureRef::of_target(self.plan, name);
            let title = format!("{}: {}", node.name, texture_ref.name(self.plan).unwrap_or_default());
            let card = self.card(ui, Some(&texture_ref), &title, "", |_| {});
            self.output(ui, card, Some(name));
        }
        if !node.parts.is_empty() {
            let label = format!("{} its {} passes", if node.is_folded { "Show" } else { "Fold" }, node.parts.len() + 1);
            if ui.link(note(label)).clicked() && !self.unfolded.remove(node.name) {
                self.unfolded.insert(node.name.into());
            }
        }
        let is_pointed_at = ui.rect_contains_pointer(ui.min_rect().with_min_y(top));
        ui.add_space(theme::GAP);
        Dots { output, inputs, is_pointed_at }
    }

    /// Draws the dot beside a card, and returns its centre.
    fn output(&mut self, ui: &Ui, card: Rect, target: Option<&String>) -> Pos2 {
        let centre = card.left_center() - vec2(8.0, 0.0);
        let Some(target) = target else { return centre };
        let response = dot(ui, centre, &format!("Output {target}"), true, "Drag to a sampler that is to read this");
        response.dnd_set_drag_payload(Dragged::Target(target.clone(), centre));
        if let Some(Dragged::Sampler(sampler, _)) = DragAndDrop::payload::<Dragged>(ui.ctx()).as_deref() {
            self.offer_drop(ui, card.union(response.rect), sampler, target);
        }
        centre
    }

    fn port(&mut self, ui: &mut Ui, node: &Node, port: &Port) -> Pos2 {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PORT_HEIGHT), Sense::hover());
        let centre = pos2(rect.left() - 8.0, rect.center().y);
        let text = match &port.source {
            _ if node.is_bypassed => format!("lets {} through", port.caption),
            Some(source) if *source == port.name && port.sampler.is_some() => port.name.clone(),
            _ => format!("{}: {}", port.name, port.caption),
        };
        ui.new_child(UiBuilder::new().id_salt(&port.name).max_rect(rect)).add(Label::new(note(text)).truncate());
        if node.is_bypassed {
            return centre;
        }
        let Some(sampler) = &port.sampler else { return centre };
        let (label, hint) =
            (format!("Input {} of {}", port.name, node.name), "Drag to the pass that this sampler is to read");
        let response = dot(ui, centre, &label, port.source.is_some(), hint);
        response.dnd_set_drag_payload(Dragged::Sampler(sampler.clone(), centre));
        if let Some(Dragged::Target(target, _)) = DragAndDrop::payload::<Dragged>(ui.ctx()).as_deref() {
            self.offer_drop(ui, rect.union(response.rect), sampler, target);
        }
        centre
    }

    /// Outlines a place where the dragged line can end, and wires the sampler if it ends there.
    fn offer_drop(&mut self, ui: &Ui, rect: Rect, sampler: &Sampler, target: &str) {
        let ends = self.plan.target(target).zip(sampler.find(self.plan));
        if !ends.is_some_and(|(desc, (texture, _))| desc.fits(texture)) {
            return;
        }
        let is_pointed_at = ui.rect_contains_pointer(rect);
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            theme::ACCENT.gamma_multiply(if is_pointed_at { 0.25 } else { 0.08 }),
        );
        if is_pointed_at
            && ui.input(|input| input.pointer.any_released())
            && DragAndDrop::take_payload::<Dragged>(ui.ctx()).is_some()
        {
            let wiring = Wiring { pass: Some(target.into()), ..Wiring::default() };
            self.commands.push(Command::Edit(Edit::Wire(sampler.clone(), wiring)));
        }
    }

    /// Returns the card's rectangle.
    fn card(
        &mut self,
        ui: &mut Ui,
        texture_ref: Option<&TextureRef>,
        title: &str,
        remark: &str,
        end: impl FnOnce(&mut Ui),
    ) -> Rect {
        let shown = texture_ref.and_then(|texture_ref| Some((texture_ref, texture_ref.resolve(self.player)?)));
        let is_chosen = texture_ref.is_some_and(|texture_ref| self.viewport.is_viewing(texture_ref));
        let mut card = Card::new(ui, &format!("View {title}"), shown.is_some(), is_chosen);
        card.title(RichText::new(title).color(if is_chosen { theme::ACCENT } else { theme::TEXT }), end);
        let mut facts = Vec::from_iter((!remark.is_empty()).then(|| remark.to_owned()));
        facts.extend(shown.map(|(_, texture)| describe(texture)));
        card.text.label(note(facts.join(", ")));
        if let Some((texture_ref, texture)) = shown {
            if ui.is_rect_visible(card.thumbnail) {
                let (thumbnails, texture_ref) = (&mut self.viewport.thumbnails, texture_ref.clone());
                if self.player.input.controls.timeline.scenes.contains_key(title) {
                    thumbnails.paint_scene(ui, (texture_ref, title), texture.size(), card.thumbnail);
                } else {
                    thumbnails.paint(ui, texture_ref, texture.size(), card.thumbnail);
                }
            }
            if card.response.clicked() {
                self.viewport.toggle_view(texture_ref, self.player);
            }
        }
        card.response.rect
    }
}

fn is_run_each_frame(pass: &LinkedPass) -> bool {
    pass.is_in_frame() && pass.desc.schedule != Schedule::Once
}

fn remark(plan: &Plan, node: &Node) -> String {
    match node.pass.map(|(_, pass)| (pass, pass.desc.schedule)) {
        _ if node.is_bypassed => "bypassed".into(),
        None => "not built yet".into(),
        Some((pass, _)) if !pass.is_in_frame() && plan.soundtrack.is_some() => "replaced by the soundtrack".into(),
        Some((pass, _)) if !pass.is_in_frame() => "audio".into(),
        Some((pass, _)) if plan.is_unused(pass) => "nothing reads it".into(),
        Some((_, Schedule::Once)) => "once".into(),
        Some((pass, Schedule::EachFrame(1))) if pass.writes.is_empty() => "writes no texture".into(),
        Some((_, Schedule::EachFrame(1))) => String::new(),
        Some((_, Schedule::EachFrame(times))) => format!("{times} times"),
    }
}

fn menu(ui: &mut Ui, entry: &PassOutline, actions: Vec<(&str, Option<Action>)>, pixels: [u32; 2]) -> Option<Action> {
    let button = icon_button(ui, Icon::More, &format!("Change {}", entry.name));
    // A click in a field must not close the menu.
    let behaviour = PopupCloseBehavior::CloseOnClickOutside;
    let config = egui::UiStackInfo::new(egui::UiKind::Menu)
        .with_tag_value(MenuConfig::MENU_CONFIG_TAG, MenuConfig::new().close_behavior(behaviour));
    let shown = Popup::menu(&button).close_behavior(behaviour).info(config).show(|ui| {
        let clicked = Vec::from_iter(
            actions
                .into_iter()
                .filter(|(label, action)| ui.add_enabled(action.is_some(), egui::Button::new(*label)).clicked()),
        )
        .pop();
        ui.separator();
        let transition = entry.show_transitions(ui);
        let edit = entry.show_settings(ui, pixels).map(Action::Edit);
        clicked.and_then(|(_, action)| action).or(transition).inspect(|_| ui.close()).or(edit)
    });
    shown?.inner
}

fn bypass_box(ui: &mut Ui, entry: &PassOutline) -> Option<Command> {
    ui.spacing_mut().icon_width = 14.0;
    ui.spacing_mut().icon_width_inner = 8.0;
    ui.spacing_mut().interact_size.x = 0.0;
    let response =
        ui.add(Checkbox::without_text(&mut !entry.is_bypassed)).accessible_name(format!("Run {}", entry.name));
    let (hint, action) = entry.toggle_bypass();
    response.on_hover_text(hint).changed().then_some(Command::Passes(action))
}

fn offer_folder(ui: &mut Ui, pass: &str) -> Option<Command> {
    let button = icon_button(ui, Icon::More, &format!("Change {pass}"));
    let shown = Popup::menu(&button).show(|ui| {
        ui.label(note("A pass's size, format, repeats and order are kept in a folder's manifest."));
        ui.button("Import into a folder…").clicked().then_some(Command::MakeFolder)
    });
    shown?.inner
}

fn dot(ui: &Ui, centre: Pos2, label: &str, is_filled: bool, hint: &str) -> Response {
    let response =
        ui.interact(Rect::from_center_size(centre, Vec2::splat(16.0)), ui.scope_id().with(label), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    let color = links::color(response.hovered() || response.dragged());
    ui.painter().circle(centre, DOT_RADIUS, if is_filled { color } else { theme::PANEL }, Stroke::new(1.2, color));
    // During a drag, the hint would cover the passes that the line can end at.
    let response = if ui.input(|input| input.pointer.any_down()) { response } else { response.on_hover_text(hint) };
    response.on_hover_cursor(CursorIcon::Grab)
}

fn describe(texture: &Texture) -> String {
    let ([width, height, depth], description) = (texture.size(), &texture.description);
    let more = match description.shape {
        ViewDimension::D2 => String::new(),
        ViewDimension::Cube => " cube".into(),
        ViewDimension::D3 | ViewDimension::D2Array | ViewDimension::CubeArray => format!(" × {depth}"),
    };
    format!("{width} × {height}{more}, {}", Format(description.format.remove_srgb_suffix()).name())
}
