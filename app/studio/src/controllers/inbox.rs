//! Where messages wait for the next frame. Only the latest about each key is kept, and only so many, so a flood costs
//! nothing.

use std::sync::{Arc, Mutex, PoisonError};

const MAX_MESSAGES: usize = 512;

pub(crate) struct Inbox<S, T>(Arc<Mutex<Vec<(S, T)>>>);

impl<S, T> Default for Inbox<S, T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<S: PartialEq + Send + 'static, T: Send + 'static> Inbox<S, T> {
    /// A function for another thread to post with. It calls `wake` when the inbox stops being empty.
    pub(crate) fn sender<W: Fn() + Clone + Send>(&self, wake: W) -> impl Fn(S, T) + Clone + Send + use<S, T, W> {
        self.post_with(wake, true)
    }

    /// Like [`Self::sender`], for messages that all count, such as the clicks of an encoder.
    pub(crate) fn queue<W: Fn() + Clone + Send>(&self, wake: W) -> impl Fn(S, T) + Clone + Send + use<S, T, W> {
        self.post_with(wake, false)
    }

    fn post_with<W: Fn() + Clone + Send>(
        &self,
        wake: W,
        replaces: bool,
    ) -> impl Fn(S, T) + Clone + Send + use<S, T, W> {
        let messages = Arc::clone(&self.0);
        move |key, content| {
            let mut messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
            let was_empty = messages.is_empty();
            if replaces {
                messages.retain(|(other, _)| *other != key);
            }
            if messages.len() == MAX_MESSAGES {
                messages.remove(0);
            }
            messages.push((key, content));
            drop(messages);
            if was_empty {
                wake();
            }
        }
    }

    /// Takes the messages, in the order in which they came.
    pub(crate) fn take(&self) -> Vec<(S, T)> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_leaves_the_latest_of_each_key_and_wakes_once() {
        let (inbox, (waker, wakes)) = (Inbox::default(), std::sync::mpsc::channel());
        let post = inbox.sender(move || _ = waker.send(()));
        for number in 0..10_000 {
            post(number % 2, number);
        }
        assert_eq!((inbox.take(), wakes.try_iter().count()), (vec![(0, 9998), (1, 9999)], 1));
        for number in 0..2000 {
            post(number, number);
        }
        assert_eq!(inbox.take().len(), MAX_MESSAGES);
    }
}
