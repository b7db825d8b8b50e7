// The screens and dialogs of signing in and of one's own account. They are fetched together, when one is wanted.
import '../styles/account.css';

export { PrivacyPage, TermsPage } from '../shell/site-page.tsx';
export { CallbackPage } from './callback.tsx';
export { ConfirmPage, RecoverPage } from './mailed-links.tsx';
export { AccountPage } from './page.tsx';
export { SignInDialog, SignInPage } from './sign-in.tsx';
export { WarningDialog } from './warnings.tsx';
