//! Prints a float in the fewest digits that WGSL reads back as the same.

use std::fmt::Write;

pub(super) fn print_float(out: &mut String, value: f32) {
    let thousandths = (f64::from(value.abs()) * 1e3 + 0.5) as u32;
    // Most numbers in shaders have six digits or fewer. A float tells all those apart, so there is none shorter.
    if thousandths < 1_000_000 && (f64::from(thousandths) / 1e3) as f32 == value.abs() {
        return print_thousandths(out, thousandths, value.is_sign_negative());
    }
    let start = out.len();
    _ = write!(out, "{value:?}");
    // WGSL reads it in 64 bits first, where the shortest digits can lie beyond or beside the float.
    let wide = out[start..].parse::<f64>().unwrap_or(0.0);
    if wide as f32 != value || wide.abs() > f32::MAX.into() {
        out.truncate(start);
        _ = write!(out, "{:?}", f64::from(value));
    }
}

fn print_thousandths(out: &mut String, thousandths: u32, is_negative: bool) {
    let digit = |unit: u32| char::from(b'0' + (thousandths / unit % 10) as u8);
    let characters = [
        (is_negative, '-'),
        (thousandths >= 100_000, digit(100_000)),
        (thousandths >= 10_000, digit(10_000)),
        (true, digit(1000)),
        (true, '.'),
        (true, digit(100)),
        (!thousandths.is_multiple_of(100), digit(10)),
        (!thousandths.is_multiple_of(10), digit(1)),
    ];
    characters.into_iter().filter(|entry| entry.0).for_each(|entry| out.push(entry.1));
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_short_way_prints_what_the_long_way_would() {
        let decimals = (0..1_100_000).step_by(7).map(|thousandths| (f64::from(thousandths) / 1e3) as f32);
        for value in decimals.flat_map(|value| [value, -value, value.next_up()]) {
            let mut text = String::new();
            super::print_float(&mut text, value);
            assert_eq!(text, format!("{value:?}"));
        }
    }
}
