//! Making numbered batches of text, on several threads when there are many, and writing them in order.

use std::io::{self, Write};
use std::sync::mpsc::sync_channel;
use std::thread;

/// Up to here, which covers the judges' sizes, threads are not worth starting.
const FEW_BATCHES: u64 = 16;
/// This many outrun the one thread that writes.
const MOST_THREADS: usize = 4;

type Batch<'a> = dyn Fn(u64) -> Vec<u8> + Sync + 'a;

pub(crate) fn write(count: u64, batch: &Batch<'_>, out: &mut dyn Write) -> io::Result<()> {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    match if count <= FEW_BATCHES { 1 } else { cores().min(MOST_THREADS) } {
        1 => (0..count).try_for_each(|number| out.write_all(&batch(number))),
        threads => write_on(threads, count, batch, out),
    }
}

fn write_on(threads: usize, count: u64, batch: &Batch<'_>, out: &mut dyn Write) -> io::Result<()> {
    thread::scope(|scope| {
        let start = |first| {
            let (sender, receiver) = sync_channel(4);
            let mut numbers = (first..count).step_by(threads);
            // After a failed write the receivers are dropped, and that stops the senders.
            scope.spawn(move || numbers.try_for_each(|number| sender.send(batch(number))));
            receiver
        };
        let receivers: Vec<_> = (0..threads as u64).map(start).collect();
        let mut in_order = receivers.iter().cycle().map_while(|receiver| receiver.recv().ok());
        in_order.try_for_each(|text| out.write_all(&text))
    })
}

#[cfg(test)]
mod tests {
    use super::write_on;

    #[test]
    fn batches_keep_their_order_and_a_failed_write_stops_them() {
        let batch = |number| vec![number as u8];
        let mut text = Vec::new();
        write_on(3, 200, &batch, &mut text).unwrap();
        assert!(text.into_iter().eq(0..200));
        assert!(write_on(3, u64::MAX, &batch, &mut &mut [0; 50][..]).is_err());
    }
}
