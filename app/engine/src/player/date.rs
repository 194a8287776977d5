//! The local date and time that a frame is given.

use std::str::FromStr;

use chrono::{Datelike, Local, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date(NaiveDateTime);

impl Date {
    pub fn now() -> Self {
        Self(Local::now().naive_local())
    }

    pub fn after(self, seconds: f64) -> Self {
        Self(self.0.checked_add_signed(TimeDelta::microseconds((seconds * 1e6).round() as i64)).unwrap_or(self.0))
    }

    pub(crate) fn seconds_since(self, earlier: Self) -> f64 {
        (self.0 - earlier.0).as_seconds_f64()
    }

    /// Year, month counted from `first_month`, day, and seconds since midnight.
    pub(super) fn components(self, first_month: u32) -> [f64; 4] {
        let seconds = f64::from(self.0.num_seconds_from_midnight()) + f64::from(self.0.nanosecond()) * 1e-9;
        [self.0.year().into(), (self.0.month0() + first_month).into(), self.0.day().into(), seconds]
    }
}

impl FromStr for Date {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_uppercase().replace(' ', "T");
        let parsed = text.parse().or_else(|_| text.parse::<NaiveDate>().map(NaiveDateTime::from));
        parsed.map(Self).map_err(|_| "expected a date and perhaps a time, such as 2030-12-31T23:59:00")
    }
}

impl Default for Date {
    fn default() -> Self {
        Self::now()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_runs_past_midnight_into_the_next_year() {
        let late = Date::from_str("2030-12-31 23:59:59").unwrap();
        assert_eq!(late.components(0), [2030.0, 11.0, 31.0, 86_399.0]);
        assert_eq!(late.after(1.5).components(1), [2031.0, 1.0, 1.0, 0.5]);
    }
}
