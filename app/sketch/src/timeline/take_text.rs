//! The text that a take is saved as. `docs/reference/values-file.md` describes it.
//!
//! It is one string in the values file and not a TOML array, as a minute of painting has 3,600 lines, and the file is
//! parsed whenever a value is saved.

use std::fmt::{Display, Write};
use std::str::FromStr;

use super::clip::Clip;
use super::take::Take;
use super::ticks::{TIME_EPSILON, Tick, position, recordable};
use crate::gestures::Gestures;
use crate::gestures::keyboard::{HELD, PRESSED, RELEASED, TOGGLED};
use crate::model::StepRate;

pub(crate) const FORMAT: i64 = 1;
const KEY_ROWS: [(&str, usize); 4] =
    [("held", HELD), ("pressed", PRESSED), ("toggled", TOGGLED), ("released", RELEASED)];

/// What is wrong with a take's text.
#[derive(Debug, PartialEq)]
pub(crate) struct LineError {
    /// The line's index, from 0.
    pub line: usize,
    pub message: String,
}

pub(crate) fn write(take: &Take) -> String {
    // Writing to a string cannot fail.
    let mut text = String::new();
    for clip in take.clips() {
        let (rate, mut before) = (clip.rate(), clip.start());
        _ = writeln!(
            text,
            "clip rate={rate} start={}{}",
            position(before, rate),
            if clip.is_even { " even" } else { "" }
        );
        let (mut previous, mut steps) = (Gestures::default(), clip.steps().peekable());
        while let Some((tick, gestures)) = steps.next() {
            let mut fields = changed_fields(&previous, &gestures);
            if tick != default_tick(before, tick.time, rate) {
                _ = write!(fields, " delta={}", tick.delta);
            }
            previous = gestures;
            previous.end_frame();
            before = tick.time;
            while let Some((next, _)) =
                steps.next_if(|(tick, it)| *tick == Tick::regular_after(before, rate) && *it == previous)
            {
                before = next.time;
            }
            let range = if before == tick.time { String::new() } else { format!("..{}", position(before, rate)) };
            _ = writeln!(text, "{}{range}{fields}", position(tick.time, rate));
        }
    }
    text
}

/// The tick at `time`, if the line gives no `delta`.
fn default_tick(before: f64, time: f64, rate: f64) -> Tick {
    Some(Tick::regular_after(before, rate)).filter(|tick| tick.time == time).unwrap_or(Tick::new(time, time - before))
}

fn changed_fields(old: &Gestures, new: &Gestures) -> String {
    fn list(items: impl IntoIterator<Item = impl Display>) -> String {
        Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(",")
    }
    let [was, is] = [old, new].map(|gestures| &gestures.pointer);
    let mut fields = String::new();
    let mut add = |name: &str, has_changed: bool, value: &dyn Fn() -> String| {
        if has_changed {
            _ = write!(fields, " {name}={}", value());
        }
    };
    add("size", old.screen != new.screen, &|| list(new.screen));
    add("hover", was.hover != is.hover, &|| list(is.hover.iter().flatten()));
    add("buttons", was.buttons != is.buttons, &|| list(is.buttons.map(u8::from)));
    add("click", is.is_fresh, &|| list(is.pressed_at));
    add("from", !is.is_fresh && was.pressed_at != is.pressed_at, &|| list(is.pressed_at));
    add("drag", was.dragged_to != is.dragged_to, &|| list(is.dragged_to));
    if old.keyboard != new.keyboard {
        for (name, row) in KEY_ROWS {
            add(name, old.keyboard.codes(row).ne(new.keyboard.codes(row)), &|| list(new.keyboard.codes(row)));
        }
    }
    fields
}

pub(crate) fn read(text: &str) -> Result<Take, LineError> {
    let mut reader = Reader::default();
    for (line, words) in text.lines().enumerate() {
        reader.read_line(words).map_err(|message| LineError { line, message })?;
    }
    Ok(reader.take)
}

#[derive(Default)]
struct Reader {
    take: Take,
    /// The rate of the clip that is being read, and whether it is even.
    heading: Option<(f64, bool)>,
    /// The time and the gestures of the step before.
    time: f64,
    gestures: Gestures,
    step_count: usize,
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split_whitespace();
        let Some(first) = words.next() else { return Ok(()) };
        let fields = words.map(|word| word.split_once('=').unwrap_or((word, "")));
        if first == "clip" { self.read_heading(fields) } else { self.read_steps(first, fields) }
    }

    fn read_heading<'a>(&mut self, fields: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), String> {
        let (mut rate, mut start, mut is_even) = (StepRate::DEFAULT, -1.0, false);
        for (name, value) in fields {
            match name {
                "rate" => [rate] = numbers(value)?,
                "start" => [start] = numbers(value)?,
                "even" => is_even = true,
                _ => return Err(format!("a clip has no `{name}`")),
            }
        }
        if !StepRate::RANGE.contains(&rate) {
            return Err(format!("a clip cannot have {rate} steps a second"));
        }
        self.time = recordable(start / rate, rate);
        if self.take.clip_after(self.time).is_some() {
            return Err("this clip starts before the last one ends".into());
        }
        self.heading = Some((rate, is_even));
        self.gestures = Gestures::default();
        Ok(())
    }

    fn read_steps<'a>(&mut self, steps: &str, fields: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), String> {
        let (rate, _) = self.heading.ok_or("a take begins with a line `clip`")?;
        let (first, last) = steps.split_once("..").unwrap_or((steps, steps));
        let ([first], [last]) = (numbers(first)?, numbers(last)?);
        let mut tick = default_tick(self.time, recordable(first / rate, rate), rate);
        if tick.time <= self.time + TIME_EPSILON || last < first {
            return Err("the steps are not in order of time".into());
        }
        self.step_count = self.step_count.saturating_add((last - first + 1.0) as usize);
        if self.step_count > Take::MAX_STEPS {
            return Err(format!("the take is beyond the limit of {} steps", Take::MAX_STEPS));
        }
        for (name, value) in fields {
            match name {
                "delta" => {
                    tick.delta = list(value)?.pop().filter(|it: &f32| it.is_finite()).ok_or("expected a number")?
                }
                _ => self.read_field(name, value)?,
            }
        }
        while tick.time <= last / rate + TIME_EPSILON {
            self.add_step(tick);
            tick = Tick::regular_after(tick.time, rate);
        }
        Ok(())
    }

    fn read_field(&mut self, name: &str, value: &str) -> Result<(), String> {
        let Gestures { screen, pointer, keyboard } = &mut self.gestures;
        match name {
            "size" => *screen = list(value)?.try_into().map_err(|_| "expected a width and a height")?,
            "hover" if value.is_empty() => pointer.hover = None,
            "hover" => pointer.hover = Some(numbers(value)?),
            "buttons" => pointer.buttons = numbers(value)?.map(|button| button != 0.0),
            "click" => (pointer.pressed_at, pointer.is_fresh) = (numbers(value)?, true),
            "from" => pointer.pressed_at = numbers(value)?,
            "drag" => pointer.dragged_to = numbers(value)?,
            _ => match KEY_ROWS.into_iter().find(|(row, _)| *row == name) {
                Some((_, row)) => keyboard.set_row(row, list(value)?),
                None => return Err(format!("a step has no `{name}`")),
            },
        }
        Ok(())
    }

    fn add_step(&mut self, tick: Tick) {
        let (rate, is_even) = self.heading.unwrap_or_default();
        let start = std::mem::replace(&mut self.time, tick.time);
        self.take.insert(Clip::new(rate, start, tick, self.gestures.clone()).even_if(is_even));
        self.gestures.end_frame();
    }
}

fn list<T: FromStr>(text: &str) -> Result<Vec<T>, String> {
    let items = text.split(',').filter(|item| !item.is_empty());
    items.map(|item| item.parse().map_err(|_| format!("`{item}` is not a number that fits here"))).collect()
}

/// Beyond this size, neither a position nor the number of a step makes sense.
const LARGEST_NUMBER: f64 = 1e9;

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers = <[f64; N]>::try_from(list(text)?).ok().filter(|it| it.iter().all(|it| it.abs() <= LARGEST_NUMBER));
    numbers.ok_or_else(|| format!("`{text}` should be {}", ["", "a number", "two numbers", "three numbers"][N]))
}

#[cfg(test)]
mod tests {
    use super::super::take::tests::drag;
    use super::*;

    #[test]
    fn a_line_has_only_what_changed_and_still_steps_share_one() {
        let mut take = drag(3..=4, 7.0);
        let last = take.clips().last().unwrap().last_gestures();
        for step in 5..=600 {
            take.insert(Clip::new(
                10.0,
                f64::from(step - 1) / 10.0,
                Tick::new(f64::from(step) / 10.0, 0.1),
                last.clone(),
            ));
        }
        let text = "clip rate=10 start=2\n3 size=100,100 hover=3,7 buttons=1,0,0 click=3,7 drag=3,7\n4..600 hover=4,7 drag=4,7\n";
        assert_eq!(write(&take), text);
        assert_eq!(read(&text.replace('\n', "\r\n")), Ok(take));
    }

    #[test]
    fn random_takes_read_back_exactly() {
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (mut take, mut gestures, rate) = (Take::default(), Gestures::default(), [60.0, 29.97][rng.usize(..2)]);
            let mut time = recordable(rng.f64() - 0.5, rate);
            for _ in 0..200 {
                match rng.u8(..12) {
                    0 => gestures.pointer.press([rng.f64() * 99.0, 3.0]),
                    1 => gestures.pointer.buttons[rng.usize(..3)] = rng.bool(),
                    2 | 3 => gestures.pointer.move_to([rng.f64() * -99.0, rng.f64()]),
                    4 => gestures.keyboard.set(rng.u8(60..64), rng.bool()),
                    6 | 7 => gestures.pointer.move_to([rng.f32().into(), 9.5]),
                    5 => gestures.screen = [rng.u32(..999), 5],
                    _ => {}
                }
                let irregular = Tick::new(recordable(time + 0.001 + rng.f64() / 9.0, rate), rng.f64());
                let tick = if rng.u8(..4) == 0 { irregular } else { Tick::regular_after(time, rate) };
                if rng.u8(..30) > 0 {
                    take.insert(Clip::new(rate, time, tick, gestures.clone()).even_if(seed % 3 == 0));
                }
                gestures.end_frame();
                time = tick.time;
            }
            take.remove([rng.f64(), 1.0 + rng.f64()]);
            assert_eq!(read(&write(&take)), Ok(take), "seed {seed}");
        }
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (text, line, message) in [
            ("1 hover=1,2", 0, "a take begins with a line `clip`"),
            ("clip\n\n1 hover=1", 2, "`1` should be two numbers"),
            ("clip\n1 hover=nan,1", 1, "`nan,1` should be two numbers"),
            ("clip\n1 held=300", 1, "`300` is not a number that fits here"),
            ("clip\n1 pressure=1", 1, "a step has no `pressure`"),
            ("clip\n5\n4", 2, "the steps are not in order of time"),
            ("clip\n1..9\nclip start=3", 2, "this clip starts before the last one ends"),
            ("clip rate=0", 0, "a clip cannot have 0 steps a second"),
            ("clip\n1..999999999", 1, "the take is beyond the limit of 2000000 steps"),
        ] {
            assert_eq!(read(text), Err(LineError { line, message: message.into() }));
        }
    }
}
