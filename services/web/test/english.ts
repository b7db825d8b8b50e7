// Gives the client's code its words where a test calls it in Node.
import catalogues from 'virtual:catalogues';
import { spoken } from '../client/language/translate.ts';

const parts = await Promise.all(catalogues.en.map(async (fetch) => (await fetch()).default));
spoken.value = { locale: 'en', catalogue: Object.assign({}, ...parts) };
