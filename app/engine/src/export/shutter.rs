//! The times at which motion blur samples a frame.

use shadepad_sketch::timeline::Timeline;

/// The time of one of `count` samples, which lie evenly over `exposure` seconds around `time`.
///
/// The shutter is not open across time 0 or a cut, as that would show two shots in one frame.
pub(super) fn sample_time(timeline: &Timeline, time: f64, exposure: f64, sample: u32, count: u32) -> f64 {
    let shot = timeline.shot_at(time);
    let opens = (time - exposure.abs() / 2.0).max(shot.start);
    let closes = (time + exposure.abs() / 2.0).min(shot.end);
    opens + (closes - opens) * (f64::from(sample) + 0.5) / f64::from(count)
}

#[cfg(test)]
mod tests {
    use shadepad_sketch::timeline::{Easing, Keyframe};

    use super::*;

    #[test]
    fn samples_stay_on_the_frames_side_of_time_zero_of_a_scenes_ends_and_of_a_jump() {
        // At 120 beats a minute, the scene lasts from 2 to 4 s, and the track jumps at 6 s but not at 7 s.
        let keys = [(0.0, 1.0), (12.0, 2.0), (14.0, 2.0)].map(|(beat, value)| Keyframe::new(beat, value, Easing::Step));
        let timeline = Timeline {
            scenes: [("a".into(), [[4.0, 8.0]].into_iter().collect())].into(),
            tracks: [("camera".into(), keys.into_iter().collect())].into(),
            ..Timeline::default()
        };
        let samples = |time| [0, 1].map(|sample| sample_time(&timeline, time, 1.0, sample, 2));
        assert_eq!([0.0, 1.0, 1.75].map(samples), [[0.125, 0.375], [0.75, 1.25], [1.4375, 1.8125]]);
        assert_eq!([2.0, 4.0, 6.0, 7.0].map(samples), [[2.125, 2.375], [4.125, 4.375], [6.125, 6.375], [6.75, 7.25]]);
    }
}
