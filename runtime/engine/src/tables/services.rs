//! What code asks of the engine too rarely to deserve an instruction.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Service {
    /// Division by zero gives 0, and the one overflow gives the largest number.
    Divide,
    Remainder,
    /// From the first number to the second, both included.
    Random,
    InWords,
    Mentions,
    Member,

    Notice,
    Knows,
    IsListed,
    Brightness,
    NextSeen,
    NextSeenInOrder,
    Weight,
    Load,
    Capacity,
    Original,
    NearestHeap,
    Count,
    HasSome,
    HoldsSome,
    Transfer,
    Replace,
    Route,

    NextPath,

    IsOccupied,
    IsGuest,
    PlayerName,
    BeginMail,
    SendMail,
    Leave,

    Mark,
    PassTurn,
    Goto,
    Order,
    Again,
    Oops,
    Undo,
    Restart,
    Save,
    Restore,
    ListSaves,
    Transcribe,
    SetBrief,
    Pause,
    Clear,
}
