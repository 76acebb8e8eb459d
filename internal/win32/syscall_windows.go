package win32

// These calls are missing from x/sys and lxn/win, or lxn/win drops their errors or binds them wrongly.

//nolint:gocritic // mkwinsyscall reads comments that start with //sys
//sys	createDesktop(name *uint16, device *uint16, mode uintptr, flags uint32, access uint32, security *windows.SecurityAttributes) (desktop windows.Handle, err error) = user32.CreateDesktopW
//sys	closeDesktop(desktop windows.Handle) (err error) = user32.CloseDesktop
//sys	getThreadDesktop(thread uint32) (desktop windows.Handle, err error) = user32.GetThreadDesktop
//sys	setThreadDesktop(desktop windows.Handle) (err error) = user32.SetThreadDesktop
//sys	openInputDesktop(flags uint32, inherit bool, access uint32) (desktop windows.Handle, err error) = user32.OpenInputDesktop
//sys	getProcessWindowStation() (station windows.Handle, err error) = user32.GetProcessWindowStation
//sys	getUserObjectInformation(object windows.Handle, index int32, info unsafe.Pointer, size uint32, needed *uint32) (err error) = user32.GetUserObjectInformationW
//sys	enumDesktopWindows(desktop windows.Handle, callback uintptr, param uintptr) (err error) = user32.EnumDesktopWindows
//
//sys	setThreadDpiAwarenessContext(context uintptr) (previous uintptr, err error) = user32.SetThreadDpiAwarenessContext?
//sys	getWindowDpiAwarenessContext(window windows.HWND) (context uintptr) = user32.GetWindowDpiAwarenessContext
//
//sys	getWindowText(window windows.HWND, text *uint16, capacity int32) (length int32) = user32.GetWindowTextW
//sys	getClassLong(window windows.HWND, index int32) (value uint32) = user32.GetClassLongW
//sys	getLayeredWindowAttributes(window windows.HWND, key *uint32, alpha *byte, flags *uint32) (err error) = user32.GetLayeredWindowAttributes
//sys	windowFromPoint(point uintptr) (window windows.HWND) = user32.WindowFromPoint
//sys	printWindow(window windows.HWND, dc windows.Handle, flags uint32) (err error) = user32.PrintWindow
//
//sys	sendMessageTimeout(window windows.HWND, message uint32, wParam uintptr, lParam uintptr, flags uint32, milliseconds uint32, result *uintptr) (err error) = user32.SendMessageTimeoutW
//sys	postMessage(window windows.HWND, message uint32, wParam uintptr, lParam uintptr) (err error) = user32.PostMessageW
//sys	postThreadMessage(thread uint32, message uint32, wParam uintptr, lParam uintptr) (err error) = user32.PostThreadMessageW
//sys	attachThreadInput(from uint32, to uint32, attach bool) (err error) = user32.AttachThreadInput
//sys	setKeyboardState(state *[256]byte) (err error) = user32.SetKeyboardState
//sys	mapVirtualKey(code uint32, kind uint32) (mapped uint32) = user32.MapVirtualKeyW
//sys	vkKeyScanEx(character uint16, layout windows.Handle) (keyAndShift int16) = user32.VkKeyScanExW
//
//sys	sendInput(count uint32, inputs unsafe.Pointer, size int32) (sent uint32, err error) = user32.SendInput
//sys	getAsyncKeyState(key int32) (state int16) = user32.GetAsyncKeyState
//sys	registerHotKey(window windows.HWND, id int32, modifiers uint32, key uint32) (err error) = user32.RegisterHotKey
//sys	unregisterHotKey(window windows.HWND, id int32) (err error) = user32.UnregisterHotKey
//sys	setThreadExecutionState(flags uint32) (previous uint32) = kernel32.SetThreadExecutionState
//sys	wtsQuerySessionInformation(server windows.Handle, session uint32, class uint32, buffer *unsafe.Pointer, size *uint32) (err error) = wtsapi32.WTSQuerySessionInformationW
//
//sys	PeekNamedPipe(pipe windows.Handle, buffer *byte, size uint32, read *uint32, available *uint32, left *uint32) (err error) = kernel32.PeekNamedPipe
