//! Notices a submission that did not run. Metal reports one that has failed as finished, and the cells would be wrong.
//!
//! Each submission ends by handing a token on, from one slot of a ring to the next. Once one fails, no later one has it.
//! wgpu gives each pass a command buffer of its own, so a pass that fails alone, with the copy after it run, is missed.

use std::sync::{Mutex, MutexGuard, PoisonError};

use wgpu::BufferUsages as Usage;

pub const TOKEN: [u8; 4] = *b"Life";
const SLOT: u64 = TOKEN.len() as u64;

/// Far more than are ever in flight.
const SLOTS: u64 = 64;

/// A ring of slots on the device. The token is in exactly one of them as long as every submission has run.
pub struct TokenChain {
    /// The even slots and the odd ones, since a copy cannot stay within a buffer.
    buffers: [wgpu::Buffer; 2],
    /// The slot that should have the token.
    turn: Mutex<u64>,
}

impl TokenChain {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (size, usage) = (SLOT * SLOTS / 2, Usage::COPY_SRC | Usage::COPY_DST);
        let descriptor = wgpu::BufferDescriptor { label: Some("token_chain"), size, usage, mapped_at_creation: false };
        let buffers = [(); 2].map(|()| device.create_buffer(&descriptor));
        queue.write_buffer(&buffers[0], 0, &TOKEN);
        Self { buffers, turn: Mutex::new(0) }
    }

    /// Also copies the token to the end of `witness`. Hold the guard until the commands are submitted.
    pub fn hand_on(&self, encoder: &mut wgpu::CommandEncoder, witness: Option<&wgpu::Buffer>) -> MutexGuard<'_, u64> {
        let mut turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = |turn: u64| (&self.buffers[turn as usize % 2], turn % SLOTS / 2 * SLOT);
        let ((from, from_offset), (to, to_offset)) = (slot(*turn), slot(*turn + 1));
        encoder.copy_buffer_to_buffer(from, from_offset, to, to_offset, SLOT);
        encoder.clear_buffer(from, from_offset, Some(SLOT));
        if let Some(witness) = witness {
            encoder.copy_buffer_to_buffer(to, to_offset, witness, witness.size() - SLOT, SLOT);
        }
        *turn += 1;
        turn
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::gpu::Readback;
    use crate::gpu::tests::own_gpu;

    #[test]
    fn a_readback_fails_after_a_submission_that_did_not_run() {
        let mut gpu = own_gpu();
        let token_chain = Arc::new(TokenChain::new(&gpu.device, &gpu.queue));
        gpu.token_chain = Some(token_chain.clone());
        let source = gpu.storage("a test", 8);
        let read = || Readback::of_buffer(&gpu, &source, 8).read(&gpu, <[u8]>::to_vec);
        (0..2 * SLOTS).for_each(|_| assert_eq!(read(), Ok(vec![0; 8])));
        for _ in 0..2 {
            drop(token_chain.hand_on(&mut gpu.device.create_command_encoder(&Default::default()), None));
        }
        assert!(read().is_err() && gpu.check().is_err());
    }
}
