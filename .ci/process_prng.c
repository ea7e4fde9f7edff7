/* The whole of bcryptprimitives.dll, as far as Rust needs it under Wine 8. */
#include <windows.h>
/* After windows.h, which it relies on. */
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}
