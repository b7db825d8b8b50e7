// The parts of a page that the client's state touches on loading. Node has no storage, as if it were blocked.
import catalogues from 'virtual:catalogues';
import { spoken } from '../../client/language/translate.ts';

spoken.value = { locale: 'en', catalogue: (await catalogues.en()).default };
Object.assign(globalThis, { history: { state: null, replaceState() {} }, addEventListener() {} });
