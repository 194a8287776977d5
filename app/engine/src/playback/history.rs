//! The good builds of one sketch, and the side-by-side comparison of an earlier one with the current one.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use chrono::{DateTime, Local};
use shadepad_sketch::dialect::first_change;
use shadepad_sketch::files::Texts;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::values::Values;

use super::comparison::{Compared, Comparison};
use crate::player::Player;
use crate::render::{Graph, Texture, Thumbnail};

const MAX_VERSIONS: usize = 50;
/// The limit counts texts, and images and meshes that have since been replaced.
const MAX_BYTES: u64 = 256 << 20;
/// A build that is replaced sooner than this was only a stage in typing, and is not kept.
const SHORTEST_KEPT: Duration = Duration::from_secs(2);
/// Even in a burst of such builds, one is kept this often.
const LONGEST_BURST: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct History {
    /// The oldest is first.
    pub versions: Vec<Version>,
    /// The number of the version that plays.
    pub current: u32,
    pub comparison: Option<Comparison>,
    /// The values that have become defaults by being written into the source. For earlier builds they are still values.
    written: Values,
    /// While the current version is new: when it came, and when the burst of builds that it ends began.
    burst: Option<[Instant; 2]>,
    /// The frames that the player had drawn when the current version came.
    frames_before: u64,
    /// The number of the version that was last replaced, until it has its thumbnail.
    lacks_thumbnail: Option<u32>,
}

pub struct Version {
    /// Versions are numbered from 1.
    pub number: u32,
    pub made: DateTime<Local>,
    pub texts: Texts,
    /// The first line that differs from the version before.
    pub change: String,
    /// The version's last frame, and that frame's size.
    pub thumbnail: Option<(Thumbnail, [u32; 3])>,
    /// `None` while a player has the graph, and after the device is lost.
    graph: Option<Graph>,
}

impl Version {
    pub fn can_play(&self) -> bool {
        self.graph.is_some()
    }
}

impl History {
    /// Whether the current version has completed a frame.
    pub(super) fn has_drawn(&self, player: &Player) -> bool {
        self.frames_before < player.renderer.frames_drawn()
    }

    /// Call this before `graph`, a build of `texts`, is installed. The version that it replaces is due a thumbnail.
    pub(super) fn expect_build(&mut self, player: &Player, graph: &Graph, texts: &Texts) {
        self.take_due_thumbnail(player);
        if let Some(old) = player.plan() {
            self.note_written_values([&old, &graph.plan], &player.input.controls.values);
        }
        let has_drawn = self.has_drawn(player);
        self.frames_before = player.renderer.frames_drawn();
        if !has_drawn || self.version(self.current).is_none_or(|version| version.texts == *texts) {
            return;
        }
        // The renderer keeps a copy of the last frame while it draws the next, if that goes to the same target.
        if player.plan().is_some_and(|plan| plan.screen == graph.plan.screen) {
            self.lacks_thumbnail = Some(self.current);
        } else if let Ok(screen) = player.screen() {
            self.set_thumbnail(self.current, player, screen);
        }
    }

    fn note_written_values(&mut self, [old, new]: [&Plan; 2], values: &Values) {
        for control in new.settings().filter(|it| old.control(&it.name).is_some_and(|old| old.default != it.default)) {
            match values.tweaked(control).filter(|value| control.is_default(value)) {
                Some(value) => self.written.set(control, value.into()),
                None => self.written.reset(control),
            }
        }
    }

    /// The values for the other side of the comparison, given the `current` ones.
    pub fn compared_values(&self, current: &Values) -> Option<Values> {
        let comparison = self.comparison.as_ref()?;
        if let Compared::Values { values, .. } = &comparison.with {
            return Some(values.clone());
        }
        let mut values = current.clone();
        for control in comparison.graph()?.plan.settings().filter(|control| current.tweaked(control).is_none()) {
            values.copy_control_from(control, &self.written);
        }
        Some(values)
    }

    /// Call this before each frame. The thumbnail waits until the new build has been seen, which it would delay.
    pub(super) fn take_due_thumbnail(&mut self, player: &Player) {
        let has_drawn = self.has_drawn(player);
        if let Some((number, screen)) =
            self.lacks_thumbnail.take_if(|_| has_drawn).zip(player.renderer.replaced_screen())
        {
            self.set_thumbnail(number, player, screen);
        }
    }

    fn set_thumbnail(&mut self, number: u32, Player { gpu, .. }: &Player, screen: &Texture) {
        if let (Some(version), Ok(mut thumbnail)) = (self.version(number), Thumbnail::new(gpu, Thumbnail::SIZE)) {
            let mut encoder = gpu.encoder();
            thumbnail.update(gpu, screen, &mut encoder);
            encoder.submit();
            version.thumbnail = Some((thumbnail, screen.size()));
        }
    }

    /// A build of `texts` has taken the place of `former`. Texts that were built before keep their version.
    pub(super) fn record(&mut self, texts: &Texts, previous: Option<Graph>, now: Instant) {
        let Some(current) = self.version(self.current) else { return self.add(texts) };
        if current.texts == *texts {
            return;
        }
        current.graph = previous;
        let is_in_burst = |[came, began]: &[Instant; 2]| now - *came < SHORTEST_KEPT && now - *began < LONGEST_BURST;
        let burst = self.burst.take().filter(is_in_burst);
        if burst.is_some() {
            let dropped = self.versions.pop().map(|version| version.number);
            self.lacks_thumbnail.take_if(|number| Some(*number) == dropped);
        }
        if let Some(known) = self.versions.iter().find(|version| version.texts == *texts) {
            self.current = known.number;
            if self.is_compared(self.current) {
                self.comparison = None;
            }
            if let Some(version) = self.version(self.current) {
                version.graph = None;
            }
        } else {
            self.add(texts);
            self.burst = Some([now, burst.map_or(now, |[_, began]| began)]);
        }
        self.trim();
    }

    /// When their device is lost, builds can still be restored, but no longer compared.
    pub(super) fn forget_graphics(&mut self) {
        self.comparison = None;
        (self.frames_before, self.lacks_thumbnail) = (0, None);
        for version in &mut self.versions {
            version.graph = None;
            version.thumbnail = None;
        }
    }

    /// Keeps the current version in the history, however soon the next build comes.
    pub fn keep_current(&mut self) {
        self.burst = None;
    }

    fn add(&mut self, texts: &Texts) {
        let last = self.versions.last();
        self.current = last.map_or(1, |last| last.number + 1);
        let change = last.map_or_else(|| "As opened".into(), |last| first_change(&last.texts, texts));
        let (number, texts) = (self.current, texts.clone());
        self.versions.push(Version { number, made: Local::now(), texts, change, thumbnail: None, graph: None });
    }

    /// Drops the oldest versions, but never the first, which is the sketch before all changes.
    fn trim(&mut self) {
        while (self.versions.len() > MAX_VERSIONS || self.bytes() > MAX_BYTES)
            && let Some(oldest) = self
                .versions
                .iter()
                .position(|it| ![1, self.current].contains(&it.number) && !self.is_compared(it.number))
        {
            self.versions.remove(oldest);
        }
    }

    /// Shared media count once. The newest earlier build's are left out, as the current build most likely holds them
    /// too.
    fn bytes(&self) -> u64 {
        let graphs = || self.versions.iter().filter_map(|version| version.graph.as_ref());
        let mut media: HashMap<u64, u64> = graphs().flat_map(Graph::media_sizes).collect();
        if let Some(newest) = graphs().next_back() {
            for (key, _) in newest.media_sizes() {
                media.remove(&key);
            }
        }
        let texts = self.versions.iter().flat_map(|version| version.texts.values());
        media.values().sum::<u64>() + texts.map(|text| text.len() as u64).sum::<u64>()
    }

    fn version(&mut self, number: u32) -> Option<&mut Version> {
        self.versions.iter_mut().find(|version| version.number == number)
    }

    /// Whether the current frame is being compared with this build.
    pub fn is_compared(&self, number: u32) -> bool {
        self.comparison.as_ref().is_some_and(|comparison| comparison.with == Compared::Build(number))
    }

    /// The earlier build that is being compared, and its plan.
    pub fn compared_build(&self) -> Option<(&Version, &Plan)> {
        let version = self.versions.iter().find(|version| self.is_compared(version.number))?;
        Some((version, &self.comparison.as_ref()?.graph()?.plan))
    }

    /// Gives the other side a newer graph, unless the comparison has ended or become another.
    pub fn update_compared(&mut self, with: &Compared, graph: Graph) {
        if let Some(comparison) = self.comparison.as_mut().filter(|comparison| comparison.with == *with) {
            comparison.replace_graph(graph);
        }
    }

    pub fn compare(&mut self, number: u32) {
        if let Some(graph) = self.version(number).and_then(|version| version.graph.take()) {
            self.compare_with(Compared::Build(number), graph);
        }
    }

    /// `graph` draws the other side.
    pub fn compare_with(&mut self, with: Compared, graph: Graph) {
        let split = self.comparison.as_ref().map_or(0.5, |comparison| comparison.split);
        self.stop_comparing();
        self.comparison = Some(Comparison::new(with, graph, split));
    }

    pub fn stop_comparing(&mut self) {
        if let Some(comparison) = self.comparison.take()
            && let Compared::Build(number) = comparison.with
            && let Some(version) = self.version(number)
        {
            version.graph = comparison.into_graph();
        }
    }

    /// The player of the other side of the comparison.
    pub fn compared(&self) -> Option<&Player> {
        self.comparison.as_ref()?.player()
    }

    pub(super) fn compared_mut(&mut self) -> Option<&mut Player> {
        self.comparison.as_mut()?.player_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The texts that are kept of builds at these seconds, and the one that is present.
    fn kept(builds: impl IntoIterator<Item = (u64, String)>) -> (Vec<String>, u32) {
        let (mut history, start) = (History::default(), Instant::now());
        for (second, text) in builds {
            history.record(&[("a.frag".into(), text.into())].into(), None, start + Duration::from_secs(second));
        }
        (
            history.versions.iter().flat_map(|version| version.texts.values()).map(|text| text.to_string()).collect(),
            history.current,
        )
    }

    fn numbered(seconds: impl IntoIterator<Item = u64>) -> Vec<String> {
        kept(seconds.into_iter().map(|second| (second, second.to_string()))).0
    }

    #[test]
    fn a_burst_leaves_its_last_build_and_one_for_every_half_minute() {
        assert_eq!(numbered([0, 1, 2, 3, 10, 20, 21]), ["0", "3", "10", "21"]);
        assert_eq!(numbered(0..70), ["0", "30", "60", "69"]);
    }

    #[test]
    fn going_back_to_known_texts_adds_nothing_and_loses_nothing() {
        let builds = [(0, "a"), (10, "b"), (10, "b"), (20, "a"), (20, "b"), (20, "a")];
        assert_eq!(kept(builds.map(|(second, text)| (second, text.into()))), (vec!["a".into(), "b".into()], 1));
    }

    #[test]
    fn the_oldest_are_forgotten_except_for_the_first() {
        let texts = numbered((0..100).map(|build| 10 * build));
        assert_eq!((texts.len(), &*texts[0], &*texts[1], &*texts[49]), (50, "0", "510", "990"));
    }
}
