// The parts of a page that the client's state touches on loading. Node has no storage, as if it were blocked.
import '../english.ts';

Object.assign(globalThis, { history: { state: null, replaceState() {} }, addEventListener() {} });
