//! Allocators with small regions, so that every test crosses the edge.

use super::*;

fn layout(size: usize, align: usize) -> Layout {
    Layout::from_size_align(size, align).unwrap()
}

/// A block that is filled with its own mark.
struct Marked(*mut u8, Layout, u8);

impl Marked {
    fn new(allocator: &impl GlobalAlloc, layout: Layout, mark: u8) -> Self {
        // SAFETY: no test asks for an empty block.
        let mut block = Self(unsafe { allocator.alloc_zeroed(layout) }, layout, 0);
        block.check_and_mark(layout.size(), mark);
        block
    }

    fn check_and_mark(&mut self, kept: usize, mark: u8) {
        assert!(!self.0.is_null() && self.0.addr().is_multiple_of(self.1.align()));
        // SAFETY: the block is ours, and its first `kept` bytes have been written.
        unsafe {
            assert!(std::slice::from_raw_parts(self.0, kept).iter().all(|&byte| byte == self.2));
            self.0.write_bytes(mark, self.1.size());
        }
        self.2 = mark;
    }

    fn resize(&mut self, allocator: &impl GlobalAlloc, size: usize) {
        let kept = size.min(self.1.size());
        // SAFETY: the block came from this allocator with this layout.
        self.0 = unsafe { allocator.realloc(self.0, self.1, size) };
        self.1 = layout(size, self.1.align());
        self.check_and_mark(kept, self.2);
    }

    fn free(mut self, allocator: &impl GlobalAlloc) {
        self.check_and_mark(self.1.size(), 0xFF);
        // SAFETY: the block came from this allocator with this layout.
        unsafe { allocator.dealloc(self.0, self.1) }
    }
}

#[test]
fn the_last_byte_is_given_out_and_the_next_is_mimallocs() {
    let allocator = RegionFirst(Region::<64>::new());
    let blocks = [63, 2, 1, 1].map(|size| Marked::new(&allocator, layout(size, 1), size as u8));
    let in_region = blocks.each_ref().map(|block| allocator.0.contains(block.0));
    assert_eq!(in_region, [true, false, true, false]);
    blocks.into_iter().for_each(|block| block.free(&allocator));
}

#[test]
fn the_latest_block_grows_in_place_up_to_the_edge_and_then_moves_whole() {
    let allocator = RegionFirst(Region::<64>::new());
    let [mut first, mut latest] = [1, 2].map(|mark| Marked::new(&allocator, layout(8, 1), mark));
    let start = latest.0;
    latest.resize(&allocator, 56);
    assert_eq!(latest.0, start);
    latest.resize(&allocator, 57);
    first.resize(&allocator, 9);
    assert!(!allocator.0.contains(latest.0) && !allocator.0.contains(first.0));
    [first, latest].into_iter().for_each(|block| block.free(&allocator));
}

#[test]
fn large_alignments_are_kept_inside_the_region_and_past_it() {
    static ALLOCATOR: RegionFirst<{ 4 << 20 }> = RegionFirst(Region::new());
    let blocks = (0..27).map(|power| Marked::new(&ALLOCATOR, layout(3, 1 << power), power + 1));
    let mut blocks: Vec<_> = blocks.collect();
    assert!(blocks[..20].iter().all(|block| ALLOCATOR.0.contains(block.0)));
    assert!(blocks.iter().any(|block| !ALLOCATOR.0.contains(block.0)));
    blocks.iter_mut().for_each(|block| block.resize(&ALLOCATOR, 5000));
    blocks.into_iter().for_each(|block| block.free(&ALLOCATOR));
}

#[test]
fn a_closed_region_gives_and_grows_nothing() {
    let allocator = RegionFirst(Region::<64>::new());
    let mut block = Marked::new(&allocator, layout(8, 1), 1);
    allocator.0.close();
    block.resize(&allocator, 9);
    assert!(!allocator.0.contains(block.0) && allocator.0.take(layout(1, 1)).is_none());
    block.free(&allocator);
}

#[test]
fn threads_never_share_a_byte() {
    static ALLOCATOR: RegionFirst<{ 1 << 20 }> = RegionFirst(Region::new());
    let start = std::sync::Barrier::new(8);
    let work = |mark: u8| {
        start.wait();
        let mut blocks = Vec::new();
        for step in 0..4000 {
            let mut block = Marked::new(&ALLOCATOR, layout(1 + step % 97, 1 << (step % 7)), mark);
            block.resize(&ALLOCATOR, 1 + step % 131);
            blocks.push(block);
        }
        let in_region = blocks.iter().filter(|block| ALLOCATOR.0.contains(block.0)).count();
        blocks.into_iter().for_each(|block| block.free(&ALLOCATOR));
        in_region
    };
    let in_region: usize = std::thread::scope(|scope| {
        let threads: Vec<_> = (1..=8).map(|mark| scope.spawn(move || work(mark))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert!((1000..8 * 4000).contains(&in_region), "{in_region}");
}
