//! The Windows calls, each behind a safe function.

use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::ptr;
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ,
};

/// Far more processes than any limit allows.
const MOST_LISTED: usize = 4096;

// The documented way needs a handle to the first thread, which Rust's `Child` does not give.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

pub struct Job(OwnedHandle);

pub struct Account {
    /// Of every process that has been in the job.
    pub cpu: Duration,
    pub running: u32,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its ids.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null. The handle that comes back is new, and only ours.
        let job = unsafe { owned(CreateJobObjectW(ptr::null(), ptr::null()))? };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is open, and the pointer is to a live value of that class and size.
        succeeded(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(Self(job))
    }

    pub fn take(&self, process: BorrowedHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        succeeded(unsafe {
            AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle())
        })
    }

    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    pub fn account(&self) -> Account {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is the structure of this class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut account) };
        let ticks = (account.TotalUserTime + account.TotalKernelTime) as u64;
        let cpu = Duration::from_nanos(ticks * 100);
        Account { cpu, running: account.ActiveProcesses }
    }

    pub fn processes(&self) -> Vec<OwnedHandle> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        // SAFETY: it has the layout of this class's structure.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ;
        // SAFETY: any id may be tried. A handle that comes back is new, and only ours.
        let open = |&id: &usize| unsafe { owned(OpenProcess(access, 0, id as u32)).ok() };
        list.ids.iter().take(list.listed as usize).filter_map(open).collect()
    }

    /// Leaves `answer` as it is on a failure.
    ///
    /// # Safety
    ///
    /// `T` must be the structure that Windows fills in for `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, answer) = (self.0.as_raw_handle(), ptr::from_mut(answer).cast());
        // SAFETY: the handle is open, and the pointer is to a live value of the size that is stated.
        unsafe {
            QueryInformationJobObject(job, class, answer, size_of::<T>() as u32, ptr::null_mut())
        };
    }
}

pub fn resume(process: BorrowedHandle) -> io::Result<()> {
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(process.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("status {status:#X}"))),
    }
}

/// A working set, in bytes. Unlike committed memory, it leaves out what was never touched.
pub struct Memory {
    pub now: u64,
    pub peak: u64,
}

pub fn memory_of(process: BorrowedHandle) -> Memory {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the pointer is to a live value of the size that is stated.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    Memory { now: counters.WorkingSetSize as u64, peak: counters.PeakWorkingSetSize as u64 }
}

/// Programs inherit this. A dialog about a crash or a missing DLL would wait for a click.
pub fn silence_error_dialogs() {
    // SAFETY: it takes only flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

/// # Safety
///
/// `handle` must be null, or open with no other owner.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller has promised it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
