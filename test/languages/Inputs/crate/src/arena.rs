//! An allocator that hands the same block out again, and never calls malloc for it.
use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::addr_of_mut;

const SIZE: usize = 8 * 77;
static mut BLOCK: [u64; 77] = [0; 77];

struct Arena;

#[global_allocator]
static ARENA: Arena = Arena;

unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match layout.size() {
            SIZE => addr_of_mut!(BLOCK).cast(),
            _ => System.alloc(layout),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if layout.size() != SIZE {
            System.dealloc(block, layout)
        }
    }
}
