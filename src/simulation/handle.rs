//! The window's end of the simulation.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use super::message::{Answer, Command, Frame, Message, Reply, Update};
use super::worker::Worker;
use crate::document::{Document, News, Reading, RecoveryFolder};
use crate::gpu::Devices;
use crate::job::Waker;
use crate::life::Rect;

/// Lets a job read the world again and again.
#[derive(Clone)]
pub struct WorldReader(Sender<Message>);

impl WorldReader {
    /// `area_at` is given the generation that the world has reached.
    pub fn peek(&self, area_at: impl FnOnce(u64) -> Rect + Send + 'static) -> anyhow::Result<Reading> {
        let (reply, answer) = Answer::channel();
        let _ = self.0.send(Message::Peek(Box::new(area_at), reply));
        answer.wait()
    }
}

/// Sends commands to the simulation's thread and receives its frames. Dropping it stops the thread.
pub struct Simulation {
    /// The latest to have been received.
    pub frame: Frame,
    messages: Sender<Message>,
    updates: Receiver<Update>,
    news: Vec<News>,
    commands_sent: u64,
    thread: Option<JoinHandle<()>>,
}

impl Simulation {
    /// `wake_window` is called whenever there is a new frame.
    pub fn start(devices: Devices, folder: Option<RecoveryFolder>, wake_window: Waker) -> anyhow::Result<Self> {
        let (messages, inbox) = mpsc::channel();
        let (outbox, updates) = mpsc::channel();
        let alarm = messages.clone();
        let document = Document::new(devices, folder, Arc::new(move || _ = alarm.send(Message::Wake)))?;
        let worker = Worker::new(document, outbox, wake_window);
        let frame = worker.frame(true);
        let thread = std::thread::Builder::new().name("simulation".into()).spawn(move || worker.run(&inbox))?;
        Ok(Self { frame, messages, updates, news: Vec::new(), commands_sent: 0, thread: Some(thread) })
    }

    /// Returns the command's number, as [`Frame::commands_shown`] counts.
    pub fn send(&mut self, command: Command) -> u64 {
        // The thread outlives this handle, so the message cannot be refused.
        let _ = self.messages.send(Message::Command(command, self.frame.document.world_id));
        self.commands_sent += 1;
        self.commands_sent
    }

    pub fn ask<T>(&mut self, question: impl FnOnce(Reply<T>) -> Command) -> Answer<T> {
        let (reply, answer) = Answer::channel();
        self.send(question(reply));
        answer
    }

    pub fn reader(&self) -> WorldReader {
        WorldReader(self.messages.clone())
    }

    /// A function that any thread can call to have every unsaved drawing written. It waits for that.
    pub fn drawing_keeper(&self) -> impl Fn() -> anyhow::Result<()> + Send + Sync + use<> {
        let messages = self.messages.clone();
        move || {
            let (reply, answer) = Answer::channel();
            let _ = messages.send(Message::KeepDrawings(reply));
            answer.wait()?.iter().for_each(|path| log::warn!("the unsaved drawing is kept in {}", path.display()));
            Ok(())
        }
    }

    fn take_in(&mut self, update: Update) {
        self.frame = update.frame;
        self.news.extend(update.news);
    }

    /// Moves on to the latest frame, and returns what has happened up to it. Never waits.
    pub fn receive(&mut self) -> Vec<News> {
        while let Ok(update) = self.updates.try_recv() {
            self.take_in(update);
        }
        std::mem::take(&mut self.news)
    }

    /// Whether the frame shows all that comes of the commands so far.
    pub fn is_settled(&self) -> bool {
        self.frame.is_settled && self.frame.commands_done == self.commands_sent && self.news.is_empty()
    }

    /// For where there is no window to keep moving.
    pub fn wait_until_settled(&mut self) {
        while !(self.frame.is_settled && self.frame.commands_done == self.commands_sent)
            && let Ok(update) = self.updates.recv()
        {
            self.take_in(update);
        }
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
        // A driver that is in use while the process ends may crash it.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
