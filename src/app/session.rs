//! The open windows and their viewer: one frame after another, and recovery when the device is lost.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowId};

use super::Launch;
use super::dialog::Dialog;
use super::pane::Pane;
use crate::gpu::{Gpu, GpuError, Image, Renderer, new_instance};
use crate::storage::config_folder;
use crate::ui::{Actions, Overlay, show_speaker_view};
use crate::viewer::{FileAction, Purpose, Request, Settings, Viewer};

/// With this many faults in a row, each soon after the last, recovery is hopeless.
const MOST_FAULTS: u32 = 5;
const FAULT_MEMORY: Duration = Duration::from_secs(10);

/// How often the speaker's window is drawn when nothing happens in it.
const SPEAKER_INTERVAL: Duration = Duration::from_millis(250);

pub struct Session {
    pub viewer: Viewer,
    /// `None` only in the middle of a recovery.
    pub main: Option<Pane>,
    pub speaker: Option<Pane>,
    pub instance: wgpu::Instance,
    pub gpu: Gpu,
    pub monitor: Option<usize>,
    pub dialog: Option<Dialog>,
    pub wants_screenshot: bool,
    /// Held for as long as a talk lasts, by a thread of its own.
    pub keeps_awake: Option<std::sync::mpsc::Sender<()>>,
    pub is_closing: bool,
    pub next_frame: Option<Instant>,
    renderer: Renderer,
    overlay: Overlay,
    adapter: Option<String>,
    last_frame: Instant,
    last_speaker_frame: Instant,
    title: String,
    saved_settings: Settings,
    faults: (u32, Instant),
    lose_device_at: Option<Instant>,
}

fn connect(
    instance: &wgpu::Instance,
    window: Arc<Window>,
    adapter: Option<&str>,
    settings: &Settings,
) -> anyhow::Result<(Gpu, Pane)> {
    // With no driver at all, it is the surface that fails first.
    let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
    let mut gpu = Gpu::new(instance, Some(&surface), adapter)?.tuned(&settings.tuned);
    gpu.has_window = true;
    let pane = Pane::new(&gpu, window, surface)?;
    Ok((gpu, pane))
}

impl Session {
    pub fn open(event_loop: &ActiveEventLoop, launch: Launch) -> anyhow::Result<Self> {
        let (settings, damage) = Settings::load(config_folder().as_deref());
        let [width, height] = settings.window;
        let attributes =
            Window::default_attributes().with_title("Lifescope").with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let instance = new_instance(Some(Box::new(event_loop.owned_display_handle())));
        let (gpu, pane) = connect(&instance, window.clone(), launch.adapter.as_deref(), &settings)?;

        let monitor = super::requests::choose_monitor(&window, launch.monitor, false);
        let size =
            monitor.as_ref().filter(|_| launch.is_fullscreen).map_or(window.inner_size(), |monitor| monitor.size());
        if let Some(monitor) = monitor.filter(|_| launch.monitor.is_some()) {
            window.set_outer_position(monitor.position());
        }
        let mut viewer = Viewer::new(&gpu, settings.clone(), [size.width, size.height].map(|side| side.max(1).into()))?;
        damage.into_iter().for_each(|warning| viewer.warn(warning));
        if launch.is_fullscreen {
            viewer.apply(Request::SetFullscreen(true));
        }
        (launch.opening)(&mut viewer)?;
        let now = Instant::now();
        let mut session = Self {
            viewer,
            main: Some(pane),
            speaker: None,
            instance,
            gpu,
            monitor: launch.monitor,
            dialog: None,
            wants_screenshot: false,
            keeps_awake: None,
            is_closing: false,
            next_frame: Some(now),
            renderer: Renderer::default(),
            overlay: Overlay::default(),
            adapter: launch.adapter,
            last_frame: now,
            last_speaker_frame: now,
            title: String::new(),
            saved_settings: settings,
            faults: (0, now),
            lose_device_at: launch
                .lose_device_after
                .and_then(|seconds| Some(now + Duration::try_from_secs_f64(seconds).ok()?)),
        };
        session.carry_out_requests(event_loop);
        Ok(session)
    }

    pub fn request_redraw(&self) {
        self.main.iter().for_each(|pane| pane.window.request_redraw());
    }

    pub fn handle(
        &mut self,
        event_loop: &ActiveEventLoop,
        window: WindowId,
        event: &WindowEvent,
    ) -> anyhow::Result<()> {
        let is_speaker = self.speaker.as_ref().is_some_and(|pane| pane.window.id() == window);
        let pane = if is_speaker { &mut self.speaker } else { &mut self.main };
        let Some(pane) = pane.as_mut().filter(|pane| pane.window.id() == window) else { return Ok(()) };
        match event {
            WindowEvent::RedrawRequested => return self.guarded_frame(event_loop, is_speaker),
            WindowEvent::CloseRequested if is_speaker => self.speaker = None,
            WindowEvent::CloseRequested => self.is_closing = true,
            _ => {
                let _ = pane.input.on_window_event(&pane.window, event);
                pane.window.request_redraw();
                if let (WindowEvent::DroppedFile(path), None) = (event, &self.viewer.stage) {
                    let purpose = if self.viewer.table.is_shown { Purpose::OpenGame } else { Purpose::OpenPattern };
                    self.viewer.apply(FileAction::Chosen(purpose, path.clone()));
                }
            }
        }
        Ok(())
    }

    /// wgpu and egui may panic on a lost device, and the show must go on.
    fn guarded_frame(&mut self, event_loop: &ActiveEventLoop, is_speaker: bool) -> anyhow::Result<()> {
        if self.lose_device_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.gpu.device.destroy();
        }
        let frame = catch_unwind(AssertUnwindSafe(|| if is_speaker { self.speaker_frame() } else { self.frame() }));
        if let Err(fault) = frame.unwrap_or_else(|_| Err(self.gpu.report_fault("a frame was abandoned"))) {
            return self.recover(&fault);
        }
        self.carry_out_requests(event_loop);
        self.save_settings(false);
        Ok(())
    }

    fn frame(&mut self) -> Result<(), GpuError> {
        let Some(pane) = &mut self.main else { return Ok(()) };
        let Some(size) = pane.size(&self.gpu) else { return Ok(()) };
        let started = Instant::now();
        let seconds = (started - std::mem::replace(&mut self.last_frame, started)).as_secs_f64();
        let viewer = &mut self.viewer;
        viewer.resize(size.map(f64::from));
        viewer.tick(seconds)?;

        // The overlay and the cells are drawn from the same state; what the user did shows in the next frame.
        let mut actions = Actions::default();
        pane.painter.context.set_zoom_factor(viewer.settings.overlay_scale);
        let overlay_wait = pane.lay_out(&self.gpu, |ui| self.overlay.show(ui, viewer, &mut actions));
        let mut draw = |target: &wgpu::TextureView| {
            if !viewer.table.is_shown {
                self.renderer.draw(viewer.world(), &viewer.picture(seconds), target, [0, 0]);
            }
        };
        let is_shown = pane.present(&self.instance, &self.gpu, size, &mut draw);
        if std::mem::take(&mut self.wants_screenshot) {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
            let (target, gpu) =
                (self.gpu.texture("screenshot", size, pane.configuration.format, usage), self.gpu.clone());
            draw(&target);
            if !viewer.shows_overlay() || viewer.table.is_shown || viewer.explainer.is_on {
                pane.painter.paint(&gpu, &target);
            }
            viewer.save_screenshot(move || Ok(Image::of_texture(&gpu, target.texture())?));
        }

        let has_acted = !actions.0.is_empty();
        actions.0.into_iter().for_each(|action| viewer.apply(action));
        let title = viewer.title();
        if title != self.title {
            pane.window.set_title(&title);
            self.title = title;
        }
        if pane.window.fullscreen().is_none() && !pane.window.is_maximized() && viewer.stage.is_none() {
            viewer.settings.window =
                size.map(|side| (f64::from(side) / pane.window.scale_factor()).round().max(1.0) as u32);
        }
        if let Some(speaker) =
            self.speaker.as_ref().filter(|_| has_acted || self.last_speaker_frame.elapsed() >= SPEAKER_INTERVAL)
        {
            speaker.window.request_redraw();
        }

        let waits = [
            viewer.next_tick(),
            has_acted.then_some(0.0),
            self.dialog.as_ref().map(|_| 0.1),
            (!is_shown).then_some(0.1),
        ];
        let wait = waits.into_iter().flatten().map(Duration::from_secs_f64).fold(overlay_wait, Duration::min);
        // A card's frames are paced by the display, more evenly than by a timer. In software nothing paces them.
        let wait = match (is_shown, self.gpu.is_software()) {
            (false, _) => wait.max(Duration::from_millis(100)),
            (true, true) => wait.max(Duration::from_millis(16)),
            (true, false) => Some(wait).filter(|wait| wait.as_millis() > 40).unwrap_or_default(),
        };
        log::debug!("generation {}, in a frame of {} ms", viewer.world().generation(), started.elapsed().as_millis());
        self.next_frame = started.checked_add(wait).into_iter().chain(self.lose_device_at).min();
        self.gpu.check()
    }

    fn speaker_frame(&mut self) -> Result<(), GpuError> {
        let Some((size, pane)) = self.speaker.as_mut().and_then(|pane| Some((pane.size(&self.gpu)?, pane))) else {
            return Ok(());
        };
        let mut actions = Actions::default();
        pane.lay_out(&self.gpu, |ui| show_speaker_view(ui, &self.viewer, &mut actions));
        pane.present(&self.instance, &self.gpu, size, |_| ());
        self.last_speaker_frame = Instant::now();
        if !actions.0.is_empty() {
            pane.window.request_redraw();
            self.request_redraw();
        }
        actions.0.into_iter().for_each(|action| self.viewer.apply(action));
        self.gpu.check()
    }

    fn recover(&mut self, fault: &GpuError) -> anyhow::Result<()> {
        log::warn!("{fault}");
        self.faults = (if self.faults.1.elapsed() < FAULT_MEMORY { self.faults.0 + 1 } else { 1 }, Instant::now());
        ensure!(self.faults.0 <= MOST_FAULTS, "{fault}, and keeps failing; try another adapter with --adapter");
        // A window can have only one surface, so the old ones go first.
        let [main, speaker] = [self.main.take(), self.speaker.take()].map(|pane| pane.map(|pane| pane.window));
        let window = main.context("there is no window to recover")?;
        (self.renderer, self.overlay) = Default::default();
        self.gpu.device.destroy();

        // A driver that has just been reset takes a moment to come back.
        let attempt = || connect(&self.instance, window.clone(), self.adapter.as_deref(), &self.viewer.settings);
        let (gpu, pane) = (0..20).fold(attempt(), |outcome, _| {
            outcome.or_else(|_| {
                std::thread::sleep(Duration::from_millis(250));
                attempt()
            })
        })?;
        self.speaker =
            speaker.and_then(|window| Pane::new(&gpu, window.clone(), self.instance.create_surface(window).ok()?).ok());
        self.viewer.recover(&gpu)?;
        (self.gpu, self.main, self.next_frame) = (gpu, Some(pane), Some(Instant::now()));
        Ok(())
    }

    /// The window's size alone is written only on closing, since it changes in every frame of a resize.
    fn save_settings(&mut self, is_closing: bool) {
        let settings = &self.viewer.settings;
        if !is_closing {
            self.saved_settings.window = settings.window;
        }
        if is_closing || *settings != self.saved_settings {
            self.saved_settings = settings.clone();
            let keep_tuning = |stored: &mut Settings| {
                let tuned = std::mem::take(&mut stored.tuned);
                *stored = settings.clone();
                stored.tuned = tuned;
            };
            if let Err(error) = Settings::update(config_folder().as_deref(), keep_tuning) {
                self.viewer.complain(&error);
            }
        }
    }

    pub fn close(mut self: Box<Self>) -> anyhow::Result<()> {
        self.main.iter().chain(&self.speaker).for_each(|pane| pane.window.set_visible(false));
        let outcome = self.viewer.shut_down(config_folder().as_deref());
        self.save_settings(true);
        outcome
    }
}
